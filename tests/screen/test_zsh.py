"""Completion in a real zsh."""

import shutil
import unittest

from tests.support.terminal import ScreenTest


@unittest.skipUnless(shutil.which("zsh"), "needs zsh")
class ZshTest(ScreenTest):
    def test_completes_subcommands_options_values_and_files(self):
        self.write("functions/_gloss", self.gloss("completion", "zsh").stdout)
        self.write("model.lus", "")
        self.write(".zshrc", "fpath+=(~/functions); autoload compinit; compinit -uD; PS1='ready '")
        terminal = self.shell("zsh -d")
        terminal.wait("ready")
        terminal.type("gloss expl\t--mod\tqu\tmod\t")
        terminal.wait("gloss explain --mode=quick model.lus")
