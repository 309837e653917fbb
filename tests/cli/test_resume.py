"""`events --follow -o FILE`, started again."""
import csv
import gzip
import json
import subprocess

from harness import FIXTURES, GCSIFT, Case, fixture, pause_line, wait_for
from serving import BANNER, append


def lines(first, end, ms=4.0):
    return "".join(pause_line(1 + i, i, ms) for i in range(first, end))


class Resume(Case):
    def follow_until(self, count, *args):
        """Returns the output, once it has so many lines and gcsift has been stopped."""
        out = self.scratch / "events"
        process = self.start(GCSIFT, "events", "--follow", "-o", out, *args,
                             stderr=subprocess.DEVNULL)
        wait_for(lambda: out.exists() and out.read_text().count("\n") >= count)
        process.terminate()
        self.assertEqual(process.wait(30), 0)
        return out.read_text()

    def runs_and_ids(self, count, *args):
        rows = map(json.loads, self.follow_until(count, *args).splitlines())
        return [(row["run"], row["gc_id"]) for row in rows]

    def test_each_format_ends_as_one_reading_would_wherever_it_was_cut(self):
        for name in ("jdk21-g1.log", "jdk25-zgc.log", "jdk8-cms.log"):
            for form in ("ndjson", "csv", "text"):
                with self.subTest(log=name, format=form):
                    log = self.write("gc.log", fixture(name))
                    whole = self.gcsift("events", "--format", form, log).stdout
                    self.write("events", whole[:len(whole) * 2 // 3])
                    self.assertEqual(self.follow_until(whole.count("\n"), "--format", form, log),
                                     whole)

    def test_through_rotation_and_a_restart_while_it_was_stopped(self):
        self.write("gc.log.9", BANNER + pause_line(0.5, 0, 77))
        log = self.write("gc.log", BANNER + lines(0, 3))
        self.follow_until(3, log)
        self.write("gc.log.0.gz", gzip.compress((BANNER + lines(0, 5)).encode()))
        log.write_text(lines(5, 6) + BANNER + pause_line(1, 0, 9))
        self.assertEqual(self.runs_and_ids(7, log), [(1, i) for i in range(6)] + [(2, 0)])

    def test_when_its_last_row_has_been_rotated_away(self):
        log = self.write("gc.log", lines(0, 2))
        self.follow_until(2, log)
        log.write_text(lines(7, 9))
        self.assertEqual([gc_id for _, gc_id in self.runs_and_ids(4, log)], [0, 1, 7, 8])

    def test_each_log_of_a_folder_from_its_own_place(self):
        first, second = self.write("a/gc.log", lines(0, 2)), self.write("b/gc.log", lines(0, 4, 5))
        self.follow_until(7, "--format", "csv", self.scratch)
        append(first, lines(2, 6))
        append(second, lines(4, 6, 5))
        self.write("c/gc.log", lines(0, 6, 6))
        rows = csv.DictReader(self.follow_until(19, "--format", "csv", self.scratch).splitlines())
        self.assertCountEqual([(row["file"][-8], row["run"], int(row["gc_id"])) for row in rows],
                              [(*log, i) for log in ("a1", "b2", "c3") for i in range(6)])

    def test_a_file_that_holds_something_else_is_left_alone(self):
        for text in ("notes\n", "notes", "type,run\npause,1\n"):
            out = self.write("events", text)
            for form in ("ndjson", "csv", "text"):
                self.refused("cannot be carried on", "events", "--follow", "--format", form, "-o",
                             out, FIXTURES / "jdk21-g1.log")
            self.assertEqual(out.read_text(), text)
