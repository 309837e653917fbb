"""Live input."""
import gzip
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import GCSIFT, Case, fixture, g1_log, pause_line, wait_for
from serving import BANNER, append, dated


def lines(first, end):
    return "".join(pause_line(1 + i, i) for i in range(first, end))


class Follow(Case):
    def follow(self, *args, **options):
        self.out = self.scratch / "out"
        with open(self.out, "w") as out:
            return self.start(GCSIFT, *args, stdout=out, **options)

    def rows_so_far(self):
        return [json.loads(line) for line in self.out.read_text().split("\n")[:-1]]

    def expect_ids(self, ids):
        wait_for(lambda: len(self.rows_so_far()) >= len(ids))
        self.assertEqual([row["gc_id"] for row in self.rows_so_far()], list(ids))

    def stop(self, process):
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(30), 0)

    def while_stopped(self, process, action):
        process.send_signal(signal.SIGSTOP)
        action()
        process.send_signal(signal.SIGCONT)

    def test_through_renames_that_it_was_too_slow_to_see(self):
        log = self.write("logs/gc.log", lines(0, 3))
        process = self.follow("events", "--follow", log)
        self.expect_ids(range(3))

        def rotate_twice():
            append(log, lines(3, 4))
            for number in (0, 1):
                log.rename(f"{log}.{number}")
                time.sleep(0.02)
                log.write_text(lines(4 + number, 5 + number))
        self.while_stopped(process, rotate_twice)
        self.expect_ids(range(6))
        self.stop(process)
        self.expect_ids(range(6))

    def test_a_file_replaced_by_a_longer_copy_counts_once(self):
        log = self.write("logs/gc.log", lines(0, 5))
        process = self.follow("events", "--follow", log)
        self.expect_ids(range(5))
        self.write("copy", lines(0, 9)).rename(log)
        self.expect_ids(range(9))
        self.while_stopped(process, lambda: log.write_text(lines(4, 12)))
        self.expect_ids(range(12))
        self.stop(process)
        self.expect_ids(range(12))

    def test_a_damaged_line_of_json_is_a_loss_and_not_the_end(self):
        records = [json.dumps({"message": line}) + "\n" for line in lines(0, 9).splitlines()]
        records[4] = records[4][:70] + "\n"
        log = self.write("logs/gc.log", "".join(records))
        process = self.follow("events", "--follow", log, stderr=subprocess.PIPE)
        self.expect_ids([0, 1, 2, 3, 5, 6, 7, 8])
        self.stop(process)
        self.assertIn(b"1 record unreadable", process.stderr.read())

    def test_through_copytruncate(self):
        log = self.write("logs/gc.log", lines(0, 3))
        process = self.follow("events", "--follow", log)
        self.expect_ids(range(3))

        def copy_and_truncate():
            append(log, lines(3, 5))
            shutil.copy(log, f"{log}.1")
            log.write_text("\0" * log.stat().st_size + lines(5, 7))
        self.while_stopped(process, copy_and_truncate)
        self.expect_ids(range(7))

    def test_through_a_restart_that_rewrites_the_file(self):
        log = self.write("gc.log", g1_log([1, 2]))
        process = self.follow("events", "--follow", log)
        self.expect_ids([0, 1])
        self.while_stopped(process, lambda: log.write_bytes(g1_log([3, 4, 5])))
        self.expect_ids([0, 1, 0, 1, 2])
        self.assertEqual([row["run"] for row in self.rows_so_far()], [1, 1, 2, 2, 2])

    def test_jdk8s_current_files_that_do_not_exist_yet(self):
        self.follow("events", "--follow", self.scratch / "gc.log", stderr=subprocess.DEVNULL)
        first = self.write("gc.log.0.current", lines(0, 2))
        self.expect_ids(range(2))
        first.rename(self.scratch / "gc.log.0")
        self.write("gc.log.1.current", lines(2, 4))
        self.expect_ids(range(4))

    def test_a_folder_is_caught_up_on_first(self):
        self.write("logs/gc.log.0", lines(0, 4))
        log = self.write("logs/gc.log", lines(4, 6))
        self.follow("events", "--follow", log.parent)
        append(log, lines(6, 7))
        self.expect_ids(range(7))

    def test_a_jvm_that_appears_in_a_folder_later(self):
        self.write("logs/notes.txt", "no GC here\n")
        self.follow("events", "--follow", self.scratch / "logs")
        self.write("logs/a/gc.log", lines(0, 2))
        self.expect_ids([0, 1])
        self.write("logs/b/gc-77.log", lines(0, 1))
        self.expect_ids([0, 1, 0])
        self.assertEqual([row["run"] for row in self.rows_so_far()], [1, 1, 2])

    def test_the_report_keeps_a_log_that_is_deleted_and_gains_its_successor(self):
        log, out = self.write("logs/gc-100.log", g1_log([1, 2])), self.scratch / "logs/live.json"
        process = self.follow("--follow", "--json", "-o", out, log.parent)
        wait_for(out.exists)
        log.unlink()
        self.write("logs/gc-200.log", g1_log([3]))
        wait_for(lambda: json.loads(out.read_text())["pauses"]["count"] == 3)
        self.stop(process)
        self.assertEqual(json.loads(out.read_text())["pauses"]["count"], 3)

    def final_report(self, count, **logs):
        """Follows a folder until the live report has so many pauses, and stops."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        out = folder / "live.json"
        for name, content in logs.items():
            self.write(f"{folder.name}/{name}.log", content)
        process = self.follow("--follow", "--json", "-o", out, folder, stderr=subprocess.PIPE)
        wait_for(lambda: out.exists() and json.loads(out.read_text())["pauses"]["count"] == count)
        self.stop(process)
        report = json.loads(out.read_text())
        self.assertEqual(report["pauses"]["count"], count)
        return report, process.stderr.read().decode()

    def test_a_report_keeps_the_fuller_of_one_jvms_outputs(self):
        for gc, out, lesser in ((9, 6, "out"), (6, 9, "gc")):
            report, notes = self.final_report(9, gc=dated(60, range(gc)),
                                              out="Starting\n" + BANNER + lines(0, out))
            self.assertEqual((len(report["runs"]), report["input"]["complete"]), (1, True))
            self.assertIn(f"/{lesser}.log: left out", notes)

    def test_of_outputs_with_the_same_pauses_the_detailed_one_is_kept(self):
        log, whole = fixture("jdk21-g1.log"), self.report("jdk21-g1.log")
        terse = b"".join(re.findall(rb".*\[gc *\].*\n", log))
        for logs in ({"a": log, "b": terse}, {"a": terse, "b": log}):
            report, _ = self.final_report(whole["pauses"]["count"], **logs)
            self.assertEqual(report["reasons"], whole["reasons"])

    def test_a_report_admits_pauses_that_only_the_lesser_output_has(self):
        for first, end, complete in ((10, 15, True), (9, 15, False), (15, 20, True),
                                     (15, 21, False)):
            report, _ = self.final_report(10, gc=lines(10, 20), out=lines(first, end))
            self.assertEqual(report["input"]["complete"], complete, (first, end))
            self.assertEqual(self.report(stdin=json.dumps(report))["input"]["complete"], complete)

    def test_outputs_with_stamps_of_different_precision(self):
        for count, reported in ((5, 5), (4, 8)):
            log = g1_log(range(1, count + 1)).decode()
            fine = re.sub(r"\[(\d+)\.(\d+)s]", lambda at: f"[{int(at[1] + at[2])}400123ns]", log)
            self.final_report(reported, gc=fine, out=log)

    def test_two_jvms_are_not_taken_for_one(self):
        self.final_report(12, a=g1_log([4] * 6), b=g1_log([5] * 6))
        self.final_report(12, a=dated(60, range(6)), b=dated(61, range(6)))

    def test_rows_from_two_outputs_of_one_jvm_are_refused_by_name(self):
        logs = [self.write(name, g1_log([1, 2, 3, 4])) for name in ("gc.log", "out.log")]
        for command in ("events", "timeline"):
            self.refused(f"{logs[0]} and {logs[1]} hold the same", command, "--follow", *logs)

    def test_what_cannot_be_followed(self):
        self.refused("No such file", "--follow", self.scratch / "no/gc.log")
        self.refused("only a plain file", "--follow",
                     self.write("gc.log.gz", gzip.compress(g1_log([1]))))

    def test_a_quiet_pipe_still_gives_its_last_event(self):
        process = self.follow("events", stdin=subprocess.PIPE, bufsize=0)
        process.stdin.write(lines(0, 1).encode())
        self.expect_ids([0])

    def test_ctrl_c_on_a_pipe_prints_the_report_so_far(self):
        process = self.follow("--json", stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
        process.stdin.write(g1_log([1] * 30_000))
        self.stop(process)
        self.assertEqual(json.loads(self.out.read_text())["pauses"]["count"], 30_000)
        self.assertIn(b"interrupted", process.stderr.read())

    def test_a_timeline_row_comes_as_its_step_closes(self):
        log = self.write("gc.log", g1_log([5, 5], interval=0.4))
        self.follow("timeline", "--follow", "--format", "ndjson", "--step", "1s", log)
        row, = wait_for(self.rows_so_far)
        self.assertEqual((row["pause_count"], row["span_s"]), (2, 1))

    def test_prometheus_counters_rise_through_rotation(self):
        log, metrics = self.write("logs/gc.log", g1_log([1, 2])), self.scratch / "gc.prom"
        process = self.follow("--follow", "--format", "prometheus", "-o", metrics, log)
        count = 'gcsift_pause_seconds_count{kind="young"} %d\n'
        wait_for(lambda: metrics.exists() and count % 2 in metrics.read_text())
        log.rename(f"{log}.0")
        log.write_bytes(g1_log([3]))
        wait_for(lambda: count % 3 in metrics.read_text())
        self.stop(process)
        self.assertCountEqual(os.listdir(self.scratch), ["logs", "out", "gc.prom"])

    def test_the_live_report_joins_pieces_as_the_final_one_does(self):
        out = self.scratch / "live.json"
        process = self.follow("--follow", "--json", "-o", out, stdin=subprocess.PIPE, bufsize=0)
        process.stdin.write((lines(20, 40) + lines(0, 20)).encode())
        wait_for(lambda: out.exists() and json.loads(out.read_text())["pauses"]["count"] == 40)
        live = json.loads(out.read_text())
        self.assertEqual((len(live["runs"]), live["duration_s"]), (1, 39.004))

    def test_colour_and_progress_come_on_a_terminal(self):
        for no_colour in ("", "1"):
            screen, terminal = pty.openpty()
            self.addCleanup(os.close, screen)
            self.addCleanup(os.close, terminal)
            process = self.start(GCSIFT, stdin=subprocess.PIPE, stdout=terminal, stderr=terminal,
                                 bufsize=0, env={"NO_COLOR": no_colour, "TERM": "xterm"})
            for i in range(12):
                process.stdin.write(lines(i, i + 1).encode())
                time.sleep(0.15)
            process.stdin.close()
            shown = b""
            while b"Not logged" not in shown:
                shown += os.read(screen, 9999)
            self.assertIn(b" read\x1b[K", shown)
            self.assertEqual(b"\x1b[32m" in shown, not no_colour)
