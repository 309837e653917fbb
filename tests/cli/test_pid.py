"""--pid, on processes that hold files open as a JVM does. tests/peers has real JVMs."""
import os
import subprocess
import sys

from harness import Case, g1_log, pause_line

HOLD = """import sys
files = [open(*argument.split()) for argument in sys.argv[1:]]
print(file=sys.stderr)
input()"""


class Pid(Case):
    def holding(self, *files, **options):
        process = self.start(sys.executable, "-uc", HOLD, *files, cwd=self.scratch,
                             stdin=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        process.stderr.readline()
        return process.pid

    def test_the_log_and_the_files_that_this_process_rotated(self):
        earlier = self.write("gc.log.0", g1_log([9, 9, 9]))
        os.utime(earlier, (0, earlier.stat().st_mtime - 60))
        self.write("app.log", "hello\n")
        pid = self.holding("app.log a", "gc.log a")
        self.write("gc.log.1", g1_log([1, 2]))
        self.write("gc.log", pause_line(3, 2))
        self.assertEqual(self.report("--pid", pid)["pauses"]["count"], 3)
        self.assertEqual(len(self.rows("--pid", pid, "events")), 3)
        self.gcsift("check", "--pid", pid, "--require", "pauses.count==3")
        self.assertIn(f"#1 {pid}: G1", self.gcsift("compare", "--pid", pid, earlier).stdout)

    def test_of_two_logs_only_the_fuller_and_never_the_output(self):
        self.write("short.log", g1_log([1]))
        self.write("full.log", g1_log([1, 2]))
        with open(self.write("out", g1_log([1, 2, 3])), "a") as out:
            both = self.holding("short.log a", "full.log a", stdout=out)
            output_only = self.holding(stdout=out)
        self.assertEqual(self.report("--pid", both)["pauses"]["count"], 2)
        self.assertEqual(self.report("--pid", output_only)["pauses"]["count"], 3)

    def test_a_deleted_log(self):
        pid = self.holding("gc.log a")
        self.write("gc.log", g1_log([1, 2])).unlink()
        self.assertEqual(self.report("--pid", pid)["pauses"]["count"], 2)

    def test_what_is_not_a_jvm_with_a_log(self):
        self.write("gc.log", g1_log([1]))
        self.refused("it is not a JVM", "--pid", self.holding("gc.log r"))
        self.refused("no such process", "--pid", 99_999_999)
        for word in ("self", "0", "", "1,2"):
            self.refused("is not a process id", "--pid", word)
