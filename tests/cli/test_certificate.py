"""Certificates, as cvc5 judges them."""

import re
import shutil
import subprocess
import unittest

from tests.support.program import DEMOS, PATIENCE, ProgramTest

BAKERY = DEMOS / "bakery.lus"
AWKWARD = """
type cell = struct { abs: int };
function f(x: real) returns (y: real);
node main(n, first: int; model: real; byte: uint8; c: cell[2]) returns (ite: subrange [0, 1] of int);
let
  assert n > 0;
  ite = 0 -> 1 - pre ite;
  --%PROPERTY "a|b\\ é) (assert false" first mod n < n and first div 0 + c[1].abs <> c[1].abs + first div 0 + 1;
  --%PROPERTY f(model / 3.0) = f(model * (1.0 / 3.0)) and real(floor(model)) > model - 1.0;
  --%PROPERTY (byte && uint8 1) <= uint8 1;
tel
""".replace("div 0", "div n")


@unittest.skipUnless(shutil.which("cvc5"), "needs cvc5")
class CertificateTest(ProgramTest):
    def certificate(self, *arguments, status=0):
        self.gloss(*arguments, "--certificate", "proof.smt2", status=status)
        return self.read("proof.smt2")

    def answers(self, script):
        run = subprocess.run(
            ["cvc5", "--incremental", "--lang=smt2"],
            input=script,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=True,
        )
        return run.stdout.split()

    def assert_accepted(self, script):
        checks = script.count("\n(check-sat)\n")
        self.assertGreaterEqual(checks, 3)
        self.assertEqual(self.answers(script), ["unsat"] * checks)

    def test_each_engines_proof_is_accepted(self):
        for engine in ("pdr", "checker", "abstraction"):
            with self.subTest(engine):
                self.assert_accepted(self.certificate("check", "--engine", engine, DEMOS / "airlock.lus"))

    def test_an_invariant_that_was_tampered_with_is_rejected(self):
        script = self.certificate("check", BAKERY)
        self.assert_accepted(script)
        invariant = re.compile(r"(?<=define-fun invariant \(\(n Int\)\) Bool\n).*?(?=\)\n\n)", re.S)
        for body, answers in [
            ("(property n)", ["unsat", "sat", "unsat"]),
            ("false", ["sat", "unsat", "unsat"]),
            ("true", ["unsat", "unsat", "sat"]),
        ]:
            found = self.answers(invariant.sub(body, script))
            self.assertEqual([found[0], *found[-2:]], answers, body)

    def test_a_core_leaves_out_the_other_equations(self):
        script = self.certificate("explain", "--property", "dry_floor", DEMOS / "tank.lus")
        self.assert_accepted(script)
        self.assertIn("; Cut: lamp\n", script)
        model = "node m(i: int) returns (a, b, ok: bool); let a = true; b = true; ok = a or b;"
        script = self.certificate("explain", self.write("m.lus", model + "--%PROPERTY ok;\ntel"))
        self.assert_accepted(script)
        self.assertEqual(len(re.findall(r"^    \(\$[ab] n\)$", script, re.M)), 1)

    def test_names_and_operators(self):
        self.assert_accepted(self.certificate("check", self.write("m.lus", AWKWARD)))

    def test_several_files_share_one_certificate(self):
        script = self.certificate("check", DEMOS / "tank.lus", DEMOS / "dispenser.lus")
        self.assertEqual(script.count("(reset)"), 1)
        self.assert_accepted(script)

    def test_only_what_is_valid_is_claimed(self):
        model = "node m(i: int) returns (no, yes: bool); let no = i > 0; yes = i = i;\n"
        self.write("m.lus", model + "--%PROPERTY no;\n--%PROPERTY yes;\ntel")
        run = self.gloss("check", "--property", "no", "--certificate", "no.smt2", "m.lus", status=1)
        self.assertIn("no proof to write", run.stderr)
        self.assertFalse((self.folder / "no.smt2").exists())
        script = self.certificate("check", "m.lus", status=1)
        self.assertNotIn("$no", script)
        self.assert_accepted(script)

    def test_the_command(self):
        self.script(BAKERY, "certificate proof.smt2")
        self.assert_accepted(self.read("proof.smt2"))
