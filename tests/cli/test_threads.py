"""Threads change nothing but the time taken."""
import gzip
import random

from harness import Case, g1_log, pause_line


class Threads(Case):
    def assert_same_with_one_thread(self, *args, status=0):
        one, many = (self.gcsift(*args, "--threads", n, status=status) for n in (1, 4))
        self.assertEqual((one.stdout, one.stderr), (many.stdout, many.stderr))
        return one

    def test_a_folder(self):
        chance = random.Random(1)
        for number in range(40):
            log = g1_log([chance.uniform(1, 9) for _ in range(chance.randint(5, 400))])
            self.write(f"{number}.log", log + b"GC(999) Pause Young 4#\n" * (number % 3 == 0))
        for form in ("json", "html"):
            self.assert_same_with_one_thread("--format", form, self.scratch)

    def test_one_long_log_with_more_shapes_than_are_remembered(self):
        chance = random.Random(2)
        lines = (f"[pod/p{i % 3}/app] " + pause_line(1 + i, i // 3, chance.uniform(1, 900))
                 + f"[{chance.getrandbits(200):x}] request 1.500: done\n" for i in range(30_000))
        log = self.write("gc.log", "".join(lines))
        for command in (["--json"], ["events"], ["timeline", "--format", "csv"]):
            self.assertGreater(len(self.assert_same_with_one_thread(*command, log).stdout), 9999)

    def test_a_rotated_set_of_long_files(self):
        chance = random.Random(3)
        lines = g1_log([chance.uniform(1, 9) for _ in range(60_000)], 0.02).splitlines(True)
        self.write("logs/gc.log.0.gz", gzip.compress(b"".join(lines[:20_000]), 1))
        self.write("logs/gc.log.1", b"".join(lines[20_000:45_000]))
        self.write("logs/gc.log", b"".join(lines[45_000:]))
        for form in ("json", "html"):
            done = self.assert_same_with_one_thread("--format", form, self.scratch / "logs")
            self.assertIn("60000", done.stdout)

    def test_a_compressed_member_within_a_long_log(self):
        lines = g1_log([2] * 40_000, 0.02).splitlines(True)
        middle = gzip.compress(b"".join(lines[20_000:21_000]))
        log = self.write("gc.log", b"".join([*lines[:20_000], middle, *lines[21_000:]]))
        self.assertIn('"count": 40000', self.assert_same_with_one_thread("--json", log).stdout)

    def test_a_failure_late_in_a_long_log(self):
        log = self.write("gc.log", g1_log([1] * 20_000) + b"<AF[1]: Allocation Failure\n" * 9000)
        self.assertIn("line 20002", self.assert_same_with_one_thread(log, status=2).stderr)
