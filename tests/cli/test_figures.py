"""Stops, the live set, and the collectors whose figures take arithmetic of their own."""
import random

from harness import Case, g1_log, pause_line
from test_pieces import cut, figures

MIB = 1 << 20
FULL = "Pause Full (G1 Compaction Pause)"


def safepoint(uptime, ms, name="ThreadDump", reach_ms=0.0):
    reach, total = round(reach_ms * 1e6), round(ms * 1e6)
    return (f'[{uptime:.3f}s][info][safepoint] Safepoint "{name}", Time since last: 1000 ns, '
            f"Reaching safepoint: {reach} ns, At safepoint: {total - reach} ns, "
            f"Total: {total} ns\n")


def readings(*pairs, end):
    """A full collection for each (uptime, MiB left), and a young one at the end."""
    lines = [pause_line(uptime, i, title=FULL, sizes=f"2000M->{size}M(4096M)")
             for i, (uptime, size) in enumerate(pairs)]
    return "".join(["[0.004s][info][gc] Using G1\n", *lines, pause_line(end, len(pairs))])


class Stops(Case):
    LOG = ("[0.004s][info][gc] Using G1\n" + pause_line(1, 0, 4) +
           safepoint(1, 5, "G1CollectForAllocation", 1) + safepoint(5, 121, reach_ms=120) +
           safepoint(5.5, 70) + pause_line(10, 1, 4) + safepoint(10, 4, "G1CollectForAllocation"))

    def test_safepoints_are_stops_but_leave_throughput_alone(self):
        report = self.report(stdin=self.LOG)
        self.assertEqual(report["longest_stop_ms"], 121)
        self.assertAlmostEqual(report["time_stopped_pct"], 2)
        self.assertAlmostEqual(report["time_stopped_worst_1s_pct"], 19.1)
        self.assertAlmostEqual(report["throughput_pct"], 99.92)
        self.assertIsNone(report["time_stopped_worst_60s_pct"])
        self.assertRegex(self.gcsift(stdin=self.LOG).stdout, "Stopped .*up to 121 ms at once")

    def test_a_broken_budget_names_the_safepoint(self):
        done = self.gcsift("check", "--require", "longest_stop<10ms", stdin=self.LOG, status=1)
        self.assertIn("ThreadDump", done.stdout)

    def test_without_safepoints_stops_are_pauses(self):
        report = self.report(stdin=g1_log([10, 30]))
        self.assertEqual((report["longest_stop_ms"], report["time_stopped_pct"]), (30, 2))

    def test_runs_with_and_without_safepoints_add_up(self):
        report = self.report(self.write("a.log", self.LOG), self.write("b.log", g1_log([10] * 10)))
        self.assertAlmostEqual(report["time_stopped_pct"], 1.5)
        self.assertEqual(report["longest_stop_ms"], 121)

    def test_safepoints_without_stamps_are_not_chained(self):
        pause = "{}.000: [GC 900K->300K(3008K), 0.0010000 secs]\n"
        stop = "Total time for which application threads were stopped: 0.0{}00000 seconds\n"
        report = self.report(stdin=pause.format(1) + "".join(stop.format(n) for n in range(10, 30))
                             + pause.format(9))
        self.assertEqual(report["longest_stop_ms"], 29)
        self.assertIsNone(report["time_stopped_worst_1s_pct"])

    def test_a_released_report_gives_its_longest_safepoint_and_no_windows(self):
        runs = [run for run in self.report("schema-1.json")["runs"]
                if run["safepoints"] and run["safepoints"]["count"]]
        self.assertTrue(runs)
        for run in runs:
            self.assertGreaterEqual(run["longest_stop_ms"], run["safepoints"]["max_ms"])
            self.assertIsNone(run["time_stopped_worst_1s_pct"])


class LiveSet(Case):
    def live_set(self, log):
        return self.report(stdin=log)["live_set"]

    def test_the_typical_value_is_weighed_by_time(self):
        log = readings((1, 20), (2, 25), (3, 30), (900, 1700), (1800, 1750), (2700, 1690),
                       (3590, 90), (3591, 85), (3592, 83), end=3600)
        live = self.live_set(log)
        self.assertEqual([live[key] // MIB for key in ("max_bytes", "typical_bytes", "last_bytes")],
                         [1750, 1700, 83])
        self.assertEqual((live["quality"], live["startup_only"]), ("measured", False))
        self.assertIn("peak 1.71 GiB, typical 1.66 GiB, committed", self.gcsift(stdin=log).stdout)

    def test_where_start_up_ends(self):
        for life, limit in ((60, 30), (600, 120), (3000, 300), (86400, 600)):
            for last, expected in ((limit - 1, True), (limit + 1, False)):
                with self.subTest(life=life, last=last):
                    live = self.live_set(readings((last, 40), end=life))
                    self.assertEqual(live["startup_only"], expected)

    def test_one_run_with_later_readings_serves_the_sum(self):
        early = self.write("a.log", readings((1, 40), end=600))
        late = self.write("b.log", readings((500, 300), end=600))
        live = self.report(early, late)["live_set"]
        self.assertEqual((live["startup_only"], live["typical_bytes"]), (False, 300 * MIB))

    def test_every_format_marks_a_doubtful_live_set(self):
        early = self.write("early.log", readings((1, 40), end=600))
        for log, words, series in ((early, "start-up only", "is_startup_only 1"),
                                   ("jdk21-g1.log", "upper bound", "is_upper_bound 1")):
            for form in ("text", "markdown", "html"):
                self.assertIn(words, self.gcsift("--format", form, log).stdout, form)
            self.assertIn(words, " ".join(self.gcsift("compare", log, log).stdout.split()))
            self.assertIn(series, self.gcsift("--format", "prometheus", log).stdout)

    def test_readings_from_start_up_cannot_pass_a_budget(self):
        log = readings((1, 40), end=600)
        self.gcsift("check", "--require", "live_set.max<100MiB", stdin=log, status=3)
        self.gcsift("check", "--require", "live_set.max<30MiB", stdin=log, status=1)


def shenandoah_log(rounds):
    """Young cycles leave 900 MiB until an old marking lets the next one leave 400 + its round."""
    titles = []

    def cycle(gc_id, left, evacuates=True):
        titles.append((gc_id, "Pause Init Mark (Young)"))
        titles.append((gc_id, "Pause Final Mark (Young)"))
        if evacuates:
            titles.append((gc_id, "Concurrent cleanup (Young) 1500M->1400M(4096M)"))
            titles.append((gc_id, "Pause Final Update Refs"))
        titles.append((gc_id, f"Concurrent cleanup (Young) 1400M->{left}M(4096M)"))
    for n in range(rounds):
        cycle(4 * n, 900)
        titles.append((4 * n, "Pause Final Mark (Old)"))
        titles.append((4 * n, "Concurrent cleanup (Old) 905M->900M(4096M)"))
        cycle(4 * n + 1, 400 + n, evacuates=n % 2 == 0)
        cycle(4 * n + 2, 600, evacuates=False)
        cycle(4 * n + 3, 700, evacuates=False)
    return "".join(["[0.004s][info][gc] Using Shenandoah\n",
                    *(f"[{i + 1}.000s][info][gc] GC({gc_id}) {title} 0.100ms\n"
                      for i, (gc_id, title) in enumerate(titles))]).encode()


def openj9_block(second, kind, left, allocated, inside=""):
    stamp = f'timestamp="2026-05-01T10:00:{second:02}.000"'
    memory = f'<mem-info id="1" free="{(1024 - left) * MIB}" total="{1024 * MIB}">\n</mem-info>'
    return (f'<exclusive-start id="2" {stamp}>\n</exclusive-start>\n'
            f'<gc-start id="3" type="{kind}" {stamp}>\n{memory}\n</gc-start>\n'
            f'<allocation-stats totalBytes="{allocated * MIB}" >\n'
            f'<gc-end id="4" type="{kind}" {stamp}>\n{memory}\n</gc-end>\n{inside}\n'
            f'<exclusive-end id="5" {stamp} durationms="5.000" />\n')


class Collectors(Case):
    HEADER = ('<initialized id="1" timestamp="2026-05-01T10:00:00.000">\n'
              '<attribute name="numCPUs" value="64" />\n'
              '<attribute name="numCPUs active" value="2" />\n</initialized>\n')

    def test_generational_shenandoah_is_read_after_each_old_marking(self):
        rows = self.rows("events", stdin=shenandoah_log(4))
        self.assertEqual([row["live_bytes"] // MIB for row in rows if "live_bytes" in row],
                         [400, 401, 402, 403])

    def test_generational_shenandoah_in_pieces(self):
        log = shenandoah_log(8)
        whole = figures(self.report(stdin=log))
        for seed in range(20):
            pieces = cut(log, random.Random(seed), 3, b"\n")
            saved = "".join(self.gcsift("--json", stdin=piece).stdout for piece in pieces)
            self.assertEqual(figures(self.report(stdin=saved)), whole, seed)

    def test_openj9_balanced(self):
        end = '<cycle-end id="9" type="global mark phase" />'
        report = self.report(stdin=self.HEADER + openj9_block(1, "partial gc", 500, 100) +
                             openj9_block(2, "global mark phase", 550, 50, end) +
                             openj9_block(3, "partial gc", 300, 100))
        self.assertEqual((report["allocation"]["total_bytes"], report["cycles"]["count"],
                          report["live_set"]["max_bytes"], report["jvm"]["cpus"]),
                         (200 * MIB, 1, 300 * MIB, 2))

    def test_openj9_concurrent_scavenge(self):
        copied = '<memory-copied type="tenure" objects="1" bytes="{}" />\n'.format
        report = self.report(stdin=self.HEADER + openj9_block(1, "scavenge", 99, 9, copied(MIB)) +
                             f"<concurrent-end>\n{copied(18 * MIB)}</concurrent-end>\n" +
                             openj9_block(2, "scavenge", 50, 1, copied(MIB)))
        self.assertEqual(report["promotion"]["total_bytes"], 20 * MIB)

    def test_a_full_collection_of_openj9_is_exact(self):
        log = self.HEADER + openj9_block(9, "global garbage collect", 300, 100)
        self.assertEqual(self.report(stdin=log)["live_set"]["quality"], "measured")
