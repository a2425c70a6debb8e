"""The demos' menu and the tours, as a learner meets them."""

import re

from tests.support.program import DEMOS, wait_for
from tests.support.terminal import ScreenTest

STEP = r"Lesson \d+ of \d+, step \d+:|Choose a lesson"
TMUX_KEYS = {"S-Tab": "BTab", "Esc": "Escape"}
TOUR = f"""\
# A trainer's own tour.
lesson First
model {DEMOS}/tank.lus
say Find the valve.
expect element valve_open
fold
say Now split
say the source.
expect split
say Well done.

lesson Second
model {DEMOS}/boiler.lus
say The end.
"""


class MenuTest(ScreenTest):
    def test_a_demo_opens_from_the_menu_and_q_comes_back(self):
        terminal = self.open()
        terminal.wait("Demos", "tutorial")
        terminal.type("/^tank\r")
        terminal.wait_match(r"^▸tank ")
        terminal.press("Enter")
        terminal.wait("tank.lus", "dry_floor: VALID", "MUST")
        terminal.press("q")
        terminal.wait("Demos")
        self.quit(terminal)

    def test_the_tutorial_opens_from_the_menu_and_leaves_no_banner(self):
        terminal = self.open()
        terminal.wait("Demos")
        terminal.press("Enter")
        terminal.wait("Lesson 1 of")
        terminal.press("q")
        terminal.wait("Choose a lesson")
        terminal.press("q")
        self.assertNotIn("lesson", terminal.wait("Demos"))
        self.quit(terminal)

    def test_a_demo_opens_by_name(self):
        self.assertIn("dry_floor", self.script(DEMOS / "boiler.lus", "demos tank", "print source"))
        self.script(DEMOS / "boiler.lus", "demos tan", status=2)

    def test_the_contracts_demo_opens_as_its_comment_asks(self):
        opened = self.script(DEMOS / "tank.lus", "demos contracts", "print source")
        direct = self.gloss(
            "script", "--compositional", DEMOS / "contracts.lus", "-", stdin="print source"
        )
        self.assertEqual(opened, direct.stdout)
        self.assertNotEqual(opened, self.script(DEMOS / "contracts.lus", "print source"))


class TourTest(ScreenTest):
    def test_a_tour_waits_for_the_learner(self):
        terminal = self.open("tutorial", self.write("mine.tour", TOUR.replace("\n", "\r\n")))
        terminal.wait("Find the valve.", "Move to valve_open")
        terminal.type(" |")
        terminal.command("echo still here")
        terminal.wait("still here", "Find the valve.")
        terminal.press("|", "j")
        terminal.wait("Now split the source.", "Press |", "(folded)")
        terminal.press("C-p")
        terminal.wait("Find the valve.")
        terminal.press("C-n")
        terminal.wait("Press |")
        terminal.press("|")
        terminal.wait("Well done.", "Press Space")
        terminal.press("Space")
        terminal.wait("Lesson 2 of 2", "boiler.lus", "The end.")
        terminal.press("Space")
        terminal.wait("That was the last lesson.", "First", "Second")
        self.quit(terminal)

    def test_the_banner_names_the_learners_own_key(self):
        self.write(".config/gloss/config", "[keys]\nF5 = split\n")
        terminal = self.open("tutorial", self.write("mine.tour", TOUR))
        terminal.wait("Find the valve.")
        terminal.press("C-n")
        terminal.wait("Press F5")

    def test_a_bad_tour_is_refused_with_its_line(self):
        for text, message in {
            "": ":1: the tour is empty",
            "say hello": ":1: a tour begins with",
            "lesson A\nsay hello": ":2: 'model FILE' comes",
            "lesson A\n": ":1: this lesson has no model",
            "lesson A\nmodel a.lus\n\nexpect nonsense": ":4: there is no such command",
            "lesson A\nmodel a.lus\nsay": ":3: something must follow",
            TOUR.replace("valve_open", "tap"): ":5: error: there is no element 'tap'",
        }.items():
            run = self.gloss("tutorial", "--play", self.write("bad.tour", text), status=2)
            self.assertIn("bad.tour" + message, run.stderr)


class TutorialTest(ScreenTest):
    def test_it_plays_without_a_screen(self):
        lessons = (DEMOS / "tutorial.tour").read_text().count("\nlesson ")
        played = self.gloss("tutorial", "--play").stdout
        self.assertEqual(len(re.findall(r"^Lesson: ", played, re.MULTILINE)), lessons)

    def obey(self, terminal, task):
        verb, _, what = task.partition(" ")
        if verb == "Press":
            terminal.press(TMUX_KEYS.get(what, what))
        elif verb == "Type":
            terminal.command(what.removeprefix(":").removesuffix(" and Enter"))
        else:
            terminal.command(f"{'property' if verb == 'Select' else 'element'} {what.split()[-1]}")

    def test_a_learner_who_does_as_told_reaches_the_end(self):
        terminal = self.open("tutorial")

        def step_after(done):
            found = re.search(STEP, terminal.text())
            return found and found[0] != done and found[0]

        step, steps = "", 0
        while "Choose" not in (step := wait_for(lambda: step_after(step), terminal.text)):
            # A capture can catch a frame half drawn. This one is whole once a later one shows.
            terminal.command(f"echo ready {steps}.")
            step = re.search(STEP, terminal.wait(f"ready {steps}."))[0]
            task = terminal.wait_match(r"▶ ((?:Press|Type|Move to|Select) .*?)(?: to go on)?   C-")
            self.obey(terminal, task[1])
            steps += 1
        text = (DEMOS / "tutorial.tour").read_text()
        self.assertEqual(steps, len(re.findall(r"^(lesson|expect|pause)\b", text, re.MULTILINE)))
        terminal.wait("That was the last lesson.")
        self.quit(terminal)
