"""What `serve` finds, and the series that it makes of it."""
import gzip
import json
import os
import re
import shutil
import time

from harness import FIXTURES, fixture, pause_line, wait_for
from serving import BANNER, ServeCase, append, dated

FULL = "Pause Full (G1 Compaction Pause)"
POD = "shop_api-7d9f_0b5c1a52-77aa-4f0e-9d61-3c2f6f1e8a10/app"


def lines(first, end, ms=4.0):
    return BANNER * (first == 0) + "".join(pause_line(1 + i, i, ms) for i in range(first, end))


def lives(count):
    return "".join(lines(0, 2, 1 + i / 1000) for i in range(count))


def cri(text):
    date = time.strftime("%Y-%m-%dT%H:%M:%S.000000000Z", time.gmtime())
    return "".join(f"{date} stdout F {line}\n" for line in text.splitlines())


class Finding(ServeCase):
    def test_each_jvm_that_appears_has_its_own_series(self):
        self.serve()
        self.assertEqual(self.get("/report.json")[0], 503)
        append(self.logs / "a/gc.log", lines(0, 3))
        append(self.logs / "b/deep/er/gc.log", lines(0, 5, 6.0))
        append(self.logs / "b/access.log", "GET /GC(1) 200\n" * 100)
        self.write("logs/b/heap.hprof", b"JAVA PROFILE\x01\x02" + lines(0, 2).encode())
        self.expect_pauses({"a/gc.log": 3, "b/deep/er/gc.log": 5})
        self.assertEqual(json.loads(self.get("/report.json")[1])["pauses"]["count"], 8)
        self.assertIn("<html", self.get("/")[1])

    def test_the_report_counts_one_jvms_two_outputs_once(self):
        self.serve()
        append(self.logs / "gc.log", lines(0, 6))
        append(self.logs / "catalina.out", "INFO starting\n" + lines(0, 5))
        self.expect_pauses({"gc.log": 6, "catalina.out": 5})
        report = json.loads(self.get("/report.json")[1])
        self.assertEqual((report["pauses"]["count"], len(report["runs"])), (6, 1))

    def test_the_counters_are_those_of_the_report(self):
        names = ("jdk21-g1.log", "jdk25-zgc.log", "jdk8-cms.log", "openj9-gencon.xml")
        for name in names:
            self.write(f"logs/{name}", fixture(name)[:fixture(name).index(b"\n") + 1])
        self.serve(*(self.logs / name for name in names))
        for name in names:
            append(self.logs / name, fixture(name).decode().partition("\n")[2])
        for name in names:
            label = f'log="{self.logs / name}"'
            text = self.gcsift("--format", "prometheus", "--label", f"log={self.logs / name}", name)
            expected = {line for line in text.stdout.splitlines()
                        if label in line and "log_seconds" not in line}
            self.assertGreater(len(expected), 100)
            self.expect_that(lambda: expected - set(self.get("/metrics")[1].splitlines()), set())

    def test_output_that_becomes_a_gc_log_late(self):
        log = self.logs / "catalina.out"
        append(log, "INFO starting\n" * 200_000)
        self.serve()
        append(log, lines(0, 2))
        self.expect_pauses({"catalina.out": 2})

    def test_only_the_ends_of_a_large_file_are_searched(self):
        filler = "INFO " + "x" * 1018 + "\n"
        for name, before, after in (("first", 63, 1100), ("last", 1100, 1020), ("mid", 70, 1030)):
            append(self.logs / name, filler * before + lines(0, 1) + filler * after)
        append(self.logs / "stops", "1.000: Total time for which application threads were "
                                    "stopped: 0.0031100 seconds\n")
        self.serve()
        self.expect("restarts_total", {"first": 0, "last": 0, "stops": 0})

    def test_globs_named_files_and_links_lead_to_each_log_once(self):
        (self.logs / "links").mkdir()
        (self.logs / "links/loop").symlink_to(self.logs / "links")
        (self.logs / "links/current").symlink_to(self.logs / "a/gc.log")
        self.serve(f"{self.logs}/*/gc.log", self.logs / "links", self.logs / "later.log")
        for name in ("a/gc.log", "a/other.log", "later.log"):
            append(self.logs / name, lines(0, 2))
        wait_for(lambda: len(self.by_log("pause_seconds_count")) == 2)
        append(self.logs / "a/gc.log", lines(2, 3))
        self.expect_that(lambda: sorted(self.by_log("pause_seconds_count").values()), [2, 3])

    def test_a_log_that_cannot_be_read_leaves_the_others_and_is_taken_up_again(self):
        self.serve()
        append(self.logs / "bad.log", lines(0, 1))
        append(self.logs / "good.log", lines(0, 1))
        self.expect_pauses({"bad.log": 1, "good.log": 1})
        append(self.logs / "bad.log", "".join(
            f"[2.000s][info][gc] GC({i}) Pause Young (Normal) (Cause {i}) 5M->1M(9M) 1.000ms\n"
            for i in range(1, 5000)))
        wait_for(lambda: "bad.log: line" in (self.scratch / "stderr").read_text())
        append(self.logs / "good.log", lines(1, 3))
        self.expect_that(lambda: self.by_log("pause_seconds_count")["good.log"], 3)
        self.assertEqual(self.by_log("restarts_total")["good.log"], 0)

    def test_a_path_stays_text_in_a_label(self):
        self.serve(self.logs, "--label", "zone=eu")
        append(self.logs / 'a"b\\c\nd/gc.log', lines(0, 1))
        self.expect_pauses({'a\\"b\\\\c?d/gc.log': 1})
        self.assertEqual(self.samples("restarts_total")[0][0]["zone"], "eu")

    def test_bad_usage(self):
        self.refused("needs the folders", "serve")
        self.refused("--label log", "serve", "--label", "log=x", self.logs)
        self.refused("takes no --output", "serve", "-o", "x", self.logs)
        for address in ("9464", "127.0.0.1", "127.0.0.1:http", "127.0.0.1:70000", "::1", "a.b:80"):
            self.refused("is not an address", "serve", "--listen", address, self.logs)
        self.serve()
        self.refused("cannot listen on", "serve", "--listen", self.address, self.logs)


class Restarts(ServeCase):
    def restart_under(self, first, second, label, wrap=str):
        self.serve()
        append(self.logs / first, wrap(dated(60, range(3))))
        self.expect_pauses({label: 3})
        append(self.logs / second, wrap(dated(30, range(2))))
        self.expect_pauses({label: 5})
        self.assertEqual(self.by_log("restarts_total"), {label: 1})

    def test_in_the_same_file(self):
        self.restart_under("gc.log", "gc.log", "gc.log")

    def test_under_a_new_date(self):
        self.restart_under("gc-2026-05-01_10-00-00.log", "gc-2026-05-01_11-00-00.log", "gc-*.log")

    def test_under_a_new_date_at_the_end_of_the_name(self):
        self.restart_under("gc.log-202605011000", "gc.log-202605011100", "gc.log-*")

    def test_under_a_new_pid(self):
        self.restart_under("gc-4242.log", "gc-981.log", "gc-*.log")

    def test_under_jdk8s_names(self):
        self.restart_under("gc-pid7.log.0.current", "gc-pid8.log.0.current", "gc-pid*.log")

    def test_in_a_pod(self):
        self.restart_under(f"{POD}/0.log", f"{POD}/1.log", f"{POD}/*.log", cri)
        labels = self.samples("restarts_total")[0][0]
        self.assertEqual((labels["namespace"], labels["pod"], labels["container"]),
                         ("shop", "api-7d9f", "app"))

    def test_under_the_kubelets_links(self):
        first, second = (f"api-7d9f_shop_my-app-{digit * 64}.log" for digit in "ab")
        self.restart_under(first, second, "api-7d9f_shop_my-app-*.log", cri)
        labels = self.samples("restarts_total")[0][0]
        self.assertEqual((labels["namespace"], labels["pod"], labels["container"]),
                         ("shop", "api-7d9f", "my-app"))

    def test_with_a_pid_on_each_line_more_often_than_a_reader_remembers(self):
        self.serve()
        for first in (100, 400):
            append(self.logs / "gc.log", "".join(
                lines(0, 1).replace("s][info", f"s][{pid}][{pid + 1}][info")
                for pid in range(first, first + 300)))
            self.expect_pauses({"gc.log": first + 200})
            self.expect_that(lambda: len(json.loads(self.get("/report.json")[1])["runs"]), 4)
        append(self.logs / "gc.log", lines(1, 3).replace("s][info", "s][699][700][info"))
        self.expect_pauses({"gc.log": 602})
        self.assertEqual(self.by_log("restarts_total"), {"gc.log": 599})
        self.assertEqual(json.loads(self.get("/report.json")[1])["runs"][-1]["pauses"]["count"], 3)

    def test_old_runs_are_retired_before_the_limit_on_runs(self):
        self.serve()
        append(self.logs / "gc.log", lives(21_000))
        self.expect_pauses({"gc.log": 42_000})
        self.assertEqual(self.by_log("restarts_total"), {"gc.log": 20_999})
        self.assertEqual(len(json.loads(self.get("/report.json")[1])["runs"]), 5)

    def test_replaced_logs_are_closed(self):
        self.serve()
        for i in range(6):
            append(self.logs / f"gc-{500 + i}.log", dated(300 - 10 * i, range(2)))
        self.expect_pauses({"gc-*.log": 12})
        self.expect_that(lambda: len(json.loads(self.get("/report.json")[1])["runs"]), 2)

    def test_jvms_side_by_side_are_told_apart_by_as_little_as_it_takes(self):
        self.serve()
        names = ("gc-8080-2026-05-01_10-00-00.log", "gc-8081-2026-05-01_10-00-00.log",
                 "hbase.log-202605011000", "hbase.log-202605011001", "w-1.log", "w-99.log")
        for count, name in enumerate(names, 10):
            append(self.logs / name, dated(60, range(count)))
        self.expect_pauses({"gc-8080-*.log": 10, "gc-8081-*.log": 11, names[2]: 12, names[3]: 13,
                            "w-1.log": 14, "w-99.log": 15})
        append(self.logs / "gc-8080-2026-05-01_11-00-00.log", dated(30, range(5)))
        self.expect_that(lambda: self.by_log("pause_seconds_count")["gc-8080-*.log"], 15)
        self.assertEqual(sum(self.by_log("restarts_total").values()), 1)

    def test_a_short_overlap_is_still_a_restart(self):
        now = time.time()
        self.serve()
        for folder, overlap in (("short", 1.5), ("long", 2.5)):
            append(self.logs / folder / "gc-100.log", dated(60, range(10), now=now))
            append(self.logs / folder / "gc-200.log", dated(51 + overlap, range(9), now=now))
        self.expect_pauses({"short/gc-*.log": 19, "long/gc-100.log": 10, "long/gc-200.log": 9})

    def test_jvms_side_by_side_in_one_file(self):
        self.serve()
        append(self.logs / "gc.log", "".join(
            lines(i, i + 1).replace("s][info", f"s][{pid}][{pid + 1}][info")
            for i in range(9) for pid in (500, 600)))
        self.expect_pauses({"gc.log 500": 9, "gc.log 600": 9})

    def test_rotation_by_the_kubelet_and_by_hand_counts_nothing_twice(self):
        self.serve()
        log = self.logs / POD / "0.log"
        append(log, cri(lines(0, 3)))
        self.expect_pauses({f"{POD}/*.log": 3})
        for count, name in ((3, "0.log.20260501-100000"), (4, "saved.txt")):
            log.rename(log.with_name(name))
            append(log, cri(lines(count, count + 1)))
            self.expect_pauses({f"{POD}/*.log": count + 1})
        append(self.logs / "last.log", lines(0, 1))
        self.expect_pauses({f"{POD}/*.log": 5, "last.log": 1})


class History(ServeCase):
    def test_counters_start_at_zero_but_gauges_and_the_report_have_the_past(self):
        limit = "[0.005s][info][gc,init] Heap Max Capacity: 512M\n"
        self.write("logs/gc.log.1.gz", gzip.compress((BANNER + limit + lines(1, 9000)).encode()))
        append(self.logs / "gc.log", lines(9000, 20_000))
        self.serve()
        self.expect("heap_limit_bytes", {"gc.log": 512 << 20})
        self.expect_pauses({"gc.log": 0})
        self.assertEqual(self.by_log("heap_used_bytes"), {"gc.log": 10 << 20})
        self.assertEqual(json.loads(self.get("/report.json")[1])["pauses"]["count"], 19_999)
        append(self.logs / "gc.log", lines(20_000, 20_002))
        self.expect_pauses({"gc.log": 2})
        self.assertEqual(self.by_log("allocated_bytes_total"), {"gc.log": 80 << 20})

    def test_an_old_log_that_is_copied_in_raises_nothing(self):
        self.serve()
        append(self.logs / "old.log", dated(16 * 60, range(3)))
        append(self.logs / "new.log", dated(14 * 60, range(3)))
        moved = self.write("moved.log", lines(0, 3))
        os.utime(moved, (0, time.time() - 60))
        moved.rename(self.logs / "moved.log")
        self.expect_pauses({"old.log": 0, "new.log": 3, "moved.log": 0})

    def test_gauges_go_with_the_log_and_counters_go_on_when_it_returns(self):
        self.serve()
        for name in ("a/gc.log", "b/gc.log.0", "b/gc.log"):
            append(self.logs / name, lines(0, 1) if name != "b/gc.log" else lines(1, 2))
        self.expect_pauses({"a/gc.log": 1, "b/gc.log": 2})
        shutil.rmtree(self.logs / "a")
        (self.logs / "b/gc.log").unlink()
        self.expect("heap_used_bytes", {})
        self.assertEqual(self.by_log("last_event_timestamp_seconds"), {})
        (self.logs / "b/gc.log").touch()
        time.sleep(3)  # the folder is no longer listed when the file gets its first line
        for name in ("a/gc.log", "b/gc.log"):
            append(self.logs / name, lines(0, 3, 5))
        self.expect_pauses({"a/gc.log": 4, "b/gc.log": 5})
        self.assertEqual(len(self.by_log("heap_used_bytes")), 2)

    def test_gauges_go_after_the_silence_but_the_last_events_time_stays(self):
        now = round(time.time())
        append(self.logs / "silent.log", dated(3700, range(2), now=now))
        append(self.logs / "quiet.log", dated(3500, range(2), now=now))
        self.serve()
        self.expect("last_event_timestamp_seconds",
                    {"silent.log": now - 3698, "quiet.log": now - 3498})
        self.assertEqual(list(self.by_log("heap_used_bytes")), ["quiet.log"])

    def test_a_log_at_rest_counts_only_what_wakes_it(self):
        self.serve(self.logs, "--silence", "10ms")
        append(self.logs / "gc.log", lines(0, 3))
        self.expect_pauses({"gc.log": 3})
        self.expect_that(lambda: self.get("/report.json")[0], 503)
        append(self.logs / "gc.log", lines(3, 5))
        self.expect_pauses({"gc.log": 5})
        self.assertEqual(self.by_log("restarts_total"), {"gc.log": 0})

    def all_findings(self):
        return {(os.path.basename(labels["log"]), labels["finding"], labels["severity"])
                for labels, _ in self.samples("finding")}

    def findings(self):
        return {finding for finding in self.all_findings() if finding[1] == "long-pause"}

    def test_findings_cover_only_the_recent_window(self):
        now = time.time()
        for name, age in (("old.log", 31 * 60), ("recent.log", 14 * 60)):
            append(self.logs / name, dated(age + 10, [0], now=now) +
                   dated(age + 10, [10], FULL, 6000, now) + dated(age + 10, [age], now=now))
        self.serve()
        self.expect_that(self.findings, {("recent.log", "long-pause", "critical")})

    def test_recent_events_give_the_findings_of_their_report(self):
        self.serve()
        expected = set()
        for log in (FIXTURES / "findings").glob("*.log"):
            if not log.name.startswith("unfinished-pause"):  # a live pause may yet finish
                text = re.sub(r"\b20\d\d-", f"{time.gmtime().tm_year + 1}-", log.read_text())
                expected |= {(log.name, finding["id"], finding["severity"]) for finding
                             in self.report(self.write(f"logs/{log.name}", text))["findings"]}
        self.assertGreater(len(expected), 20)

        def settled(findings):
            """Overhead thins out as the quiet after the log grows."""
            return {finding for finding in findings if finding[1] != "gc-overhead"}
        self.expect_that(lambda: settled(self.all_findings()), settled(expected))

    def test_overhead_is_a_share_of_the_window_and_not_of_a_burst_in_it(self):
        append(self.logs / "busy.log", dated(601, range(600), ms=150))
        append(self.logs / "burst.log", re.sub(
            r"GC\(59(\d)\)", r"GC(\1)", dated(595, [0, 591, 592, 593], ms=900)))
        append(self.logs / "calmed.log", dated(3601, range(1700), ms=150))
        self.serve()
        self.expect_pauses({"busy.log": 0, "burst.log": 0, "calmed.log": 0})
        self.expect_that(lambda: [log for log, finding, _ in self.all_findings()
                                  if finding == "gc-overhead"], ["busy.log"])

    def test_a_finding_outlasts_a_restart_and_then_clears(self):
        self.serve(self.logs, "--recent", "8s")
        append(self.logs / "gc.log", BANNER + pause_line(9, 0, 6000, FULL) + lives(9))
        self.expect_that(self.findings, {("gc.log", "long-pause", "critical")})
        self.expect_that(self.findings, set())
