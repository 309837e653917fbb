"""Usage: tap.py FILE

Runs a file's unittest tests, and reports each in the Test Anything Protocol, which Meson reads.
"""
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    """One line for a test, however many of its subtests fail."""
    reported = 0

    def report(self, status, test, directive=""):
        self.reported += 1
        print(f"{status} {self.reported} - {test.id()}{directive}", flush=True)

    def report_outcome(self, test):
        problems = self.errors + self.failures
        for failed, traceback in problems:
            print(failed, traceback, sep="\n", file=sys.stderr)
        if problems or self.unexpectedSuccesses:
            self.report("not ok", test)
        elif self.skipped:
            self.report("ok", test, f" # SKIP {self.skipped[0][1]}")
        else:
            self.report("ok", test)
        self.errors, self.failures, self.skipped, self.unexpectedSuccesses = [], [], [], []

    def report_outside_tests(self):
        """A class's or a module's set-up can fail or skip between two tests."""
        if outcomes := self.errors + self.skipped:
            self.report_outcome(outcomes[0][0])

    def startTest(self, test):
        self.report_outside_tests()

    def stopTest(self, test):
        self.report_outcome(test)


def main():
    path, result = Path(sys.argv[1]), TapResult()
    unittest.defaultTestLoader.discover(str(path.parent), path.name).run(result)
    result.report_outside_tests()
    if not result.reported:
        sys.exit(f"{path} holds no test")
    print(f"1..{result.reported}")


if __name__ == "__main__":
    main()
