"""Both sides of each threshold of the baseline gate, on logs that are exact."""
import itertools
import json
import re

from harness import YOUNG, Case, fixture, pause_line

FULL = "Pause Full (G1 Compaction Pause)"


def terse(ms=10.0, count=20, gap=1.0, garbage=40, kept=100, more=()):
    """`gap` is the running time between pauses; `more` are (ms, title) of further ones."""
    lines, now = ["[0.004s][info][gc] Using G1\n"], 0.0
    durations = ms if isinstance(ms, list) else [ms] * count
    for number, (length, *title) in enumerate([(d,) for d in durations] + list(more)):
        now += gap + length / 1000
        lines.append(pause_line(now, number, length, *title,
                                sizes=f"{kept + garbage}M->{kept}M(999M)"))
    return "".join(lines)


def detailed(ms=100, cpu=200, survived=10_000, promoted=1000, gap=1.0):
    """Parallel on JDK 8, which logs survivors and CPU time. Sizes are in KiB."""
    lines, old, young = [], 900_000, survived
    for number in range(20):
        eden = young + 100_000
        lines.append(
            f"{(number + 1) * gap + number * ms / 1000:.3f}: [GC (Allocation Failure) [PSYoungGen: "
            f"{eden}K->{survived}K(200000K)] {eden + old}K->{survived + old + promoted}K(2000000K),"
            f" {ms / 1000:.7f} secs] [Times: user={cpu / 1000:.2f} sys=0.00, "
            f"real={ms / 1000:.2f} secs]\n")
        old += promoted
    return "".join(lines)


def with_safepoints(log, ms, tail=""):
    ns = round(ms * 1e6)
    return re.sub(r"(?m)^(\[\S+s]).* Pause .*\n",
                  rf'\g<0>\1[info][safepoint] Safepoint "G1CollectForAllocation", Time since last: '
                  f"9 ns, Reaching safepoint: 0 ns, At safepoint: {ns} ns, Total: {ns} ns{tail}\n",
                  log)


def concurrent(collector, count, line):
    """A log with `count` of `line`, and the same pauses whatever that is."""
    lines = [f"[0.004s][info][gc] Using {collector}\n"]
    for number in range(20):
        pause = "Pause Mark Start" if "Z" in collector else "Pause Init Mark"
        tags = "gc,phases" if "Z" in collector else "gc"
        lines.append(f"[{number + 1}.000s][info][{tags}] GC({number}) {pause} 50.000ms\n")
        if number < count:
            lines.append(line.format(at=f"[{number + 1}.500s][info][gc]", id=number))
    return "".join(lines)


def later(log, ms):
    """Keeps equal runs from being taken for copies of one."""
    return re.sub(r"(?m)(?<=^\[)[\d.]+", lambda found: f"{float(found[0]) + ms / 1000:.3f}", log)


class Gate(Case):
    numbers = itertools.count()

    def folder(self, logs):
        folder = self.scratch / str(next(self.numbers))
        for number, log in enumerate([logs] if isinstance(logs, str) else logs):
            self.write(folder / f"{number}.log", later(log, number))
        return folder

    def check(self, status, baseline, candidate, *args):
        done = self.gcsift("check", "--json", "--baseline", self.folder(baseline),
                           self.folder(candidate), *args, status=status)
        self.result = json.loads(done.stdout)
        return {check["name"]: check for check in self.result["checks"]}

    def edge(self, metric, baseline, under, over, *args, verdict="fail"):
        """`over` gets the verdict on the metric, and `under` does not."""
        for candidate, is_over in ((under, False), (over, True)):
            done = self.gcsift("check", "--json", "--baseline", self.folder(baseline),
                               self.folder(candidate), *args, status=None)
            found = [c for c in json.loads(done.stdout)["checks"] if c["name"] == metric]
            self.assertEqual(any(c["verdict"] == verdict for c in found), is_over, done.stdout)
        return found[0]["detail"]


def five(ms, **options):
    return [terse(ms * (1 + run / 1000), **options) for run in range(5)]


class Tolerances(Gate):
    def test_typical_pauses(self):
        for metric, lone in (("time_paused", 19.6), ("pauses.p50", 24)):
            self.edge(metric, five(10), five(10.7), five(10.9))
            self.edge(metric, terse(10), terse(lone - 0.1), terse(lone + 0.2))
        self.assertRegex(self.gcsift("check", "--baseline", self.folder(terse(10)),
                                     self.folder(terse(9))).stdout, r"pauses.p50 .* \+140% +ok")

    def test_three_runs_lie_between(self):
        self.edge("pauses.p50", five(10)[:3], five(12.4)[:3], five(12.5)[:3])

    def test_tails(self):
        for metric, count, long, five_pct, lone_pct in (("pauses.p90", 50, 6, 15, 120),
                                                        ("pauses.p99", 500, 6, 25, 200),
                                                        ("pauses.max", 20, 1, 50, 300)):
            def runs(number, percent, count=count):
                ms = 100 + percent
                return [terse([5.0] * (count - long) + [ms + run / 100] * long)
                        for run in range(number)]
            with self.subTest(metric):
                self.edge(metric, runs(5, 0), runs(5, five_pct - 1), runs(5, five_pct + 1))
                self.edge(metric, runs(1, 0), runs(1, lone_pct - 1), runs(1, lone_pct + 1))

    def test_percentiles_need_enough_pauses(self):
        for metric, fewest in (("pauses.p50", 10), ("pauses.p90", 50), ("pauses.p99", 500)):
            for count, verdict in ((fewest - 1, "skipped"), (fewest, "fail")):
                checks = self.check(1, terse(10, count), terse(50, count))
                self.assertEqual(checks[metric]["verdict"], verdict)

    def test_floors(self):
        for metric, floor in (("time_paused", 0.5), ("pauses.p50", 0.2), ("pauses.p90", 1),
                              ("pauses.p99", 2), ("pauses.max", 10)):
            with self.subTest(metric):
                self.edge(metric, *(terse(0.1 + rise * floor, 500) for rise in (0, 0.95, 1.05)))

    def test_the_user_s_tolerance_and_floor(self):
        for option, value in (("--tolerance", "70%"), ("--floor", "pauses.p50=7ms")):
            self.edge("pauses.p50", five(10), five(16.9), five(17.1), option, value)

    def test_any_metric(self):
        for option, value in (("--tolerance", "10%"), ("--floor", "10M")):
            self.edge("heap.max_after_gc", terse(), terse(kept=110), terse(kept=111), option,
                      f"heap.max_after_gc={value}")
        self.edge("throughput", terse(10), terse(19), terse(22), "--floor", "throughput=1%")
        self.refused("did you mean pauses.max?", "check", "--floor", "pause.max=1ms")
        self.refused("such as", "check", "--floor", "heap.max_used=1ms")

    def test_counts(self):
        stall = "{at} Allocation Stall (main) 0.100ms\n"
        degenerated = "{at} GC({id}) Pause Degenerated GC (Mark) 90M->10M(256M) 0.100ms\n"
        for metric, log in (
                ("stalls.count", lambda n: concurrent("The Z Garbage Collector", n, stall)),
                ("pauses.degenerated.count", lambda n: concurrent("Shenandoah", n, degenerated)),
                ("pauses.full.count", lambda n: terse(count=100 - n, more=[(10, FULL)] * n))):
            with self.subTest(metric):
                self.edge(metric, log(0), log(0), log(1))
                self.edge(metric, log(4), log(8), log(9))
                self.edge(metric, [log(8)] * 5, [log(10)] * 5, [log(11)] * 5)


class Significance(Gate):
    BASELINE = [terse(ms) for ms in (9.8, 9.9, 10, 10.1, 10.2)]

    def runs(self, ms, *low):
        return [terse(each) for each in (*low, *[ms + n / 100 for n in range(5 - len(low))])]

    def test_a_small_rise_needs_every_run_to_be_worse(self):
        self.edge("pauses.p50", self.BASELINE, self.runs(11.5, 10.15), self.runs(11.5, 10.25))

    def test_a_large_rise_needs_less(self):
        self.edge("pauses.p50", self.BASELINE, self.runs(12.8, 10.15), self.runs(12.9, 10.15))
        self.edge("pauses.p50", self.BASELINE, self.runs(14, 9.95), self.runs(14, 10.05))

    def test_a_rise_that_is_not_shown_is_not_ok(self):
        sides = "--baseline", self.folder(terse(10)), self.folder(terse(12))
        self.assertRegex(self.gcsift("check", *sides).stdout, r"pauses.p50 .* too noisy")

    def test_a_test_without_power_is_not_ok(self):
        def baseline(slowest):
            return [terse(ms) for ms in (9.8, 9.9, 10, slowest, slowest + 0.1)]
        for slowest, verdict in ((21.5, "pass"), (22.5, "skipped")):
            checks = self.check(0, baseline(slowest), five(10))
            self.assertEqual(checks["pauses.p50"]["verdict"], verdict)

    def test_a_large_rise_among_wild_runs_cannot_pass(self):
        wild = [terse(ms) for ms in (9.8, 9.9, 10, 18, 18.1)]
        self.edge("time_paused", wild, five(15.8), five(16.3), verdict="unknown")

    def test_a_rare_long_pause(self):
        for having, status in ((1, 0), (2, 3), (3, 1), (4, 1)):
            runs = [terse(more=[(3000, FULL)])] * having + five(10)[having:]
            checks = self.check(status, five(10), runs)
            self.assertNotEqual(checks["pauses.max"]["verdict"], "pass")
            self.assertEqual(checks["pauses.max"]["offenders"][0]["kind"], "full")


class Witnesses(Gate):
    def test_more_work_lets_one_run_show_a_small_rise(self):
        for before, under, over, words in (
                (terse(), terse(11.5, kept=105), terse(11.5, kept=107), "7% more stays in"),
                (terse(kept=5), terse(11.5, kept=6), terse(11.5, kept=7), "40% more stays in"),
                (detailed(), detailed(115, 230, 11_000), detailed(115, 230, 11_200),
                 "11% more survives each"),
                (detailed(), detailed(115, 230, promoted=1270), detailed(115, 230, promoted=1400),
                 "moves 40% more to the old")):
            with self.subTest(words):
                detail = self.edge("time_paused", before, under, over)
                self.assertRegex(detail, f"^young pauses are 15% longer because .*{words}")

    def test_one_phase_that_swells_lets_one_run_show_a_small_rise(self):
        def log(roots, copy):
            phases = "".join(f"[debug][gc,phases] GC(\\2)     {name} (ms): Min: {ms}, Avg: {ms}, "
                             f"Max: {ms}, Diff: 0.0, Sum: {ms}, Workers: 1\n\\1"
                             for name, ms in (("Ext Root Scanning", roots), ("Object Copy", copy)))
            return re.sub(r"(\[\S+s])\[info]\[gc] GC\((\d+)\)",
                          rf"\1[info][gc,start] GC(\2) {YOUNG}\n\1{phases}[info][gc] GC(\2)",
                          terse(roots + copy))
        detail = self.edge("time_paused", log(2.0, 8.0), log(2.4, 9.6), log(4.0, 8.0))
        self.assertIn("because 2.0 times as much time goes to scanning threads", detail)

    def test_more_work_alone_is_no_regression(self):
        self.edge("time_paused", terse(), terse(10.7, kept=200), terse(10.9, kept=200))

    def test_figures_that_are_scaled_for_length_say_so(self):
        checks = self.check(1, terse(), terse(count=60, gap=2 / 3))
        self.assertIn("39% more for the time that it runs", checks["pauses.count"]["detail"])
        self.assertIn("ran 2.00 times as long, so its counts", json.dumps(self.result))

    def test_more_garbage(self):
        def log(count, ms=10.0):
            return terse(ms, count, gap=20 / count)
        detail = self.edge("pauses.count", log(20), log(25, 8), log(26, 8))
        self.assertIn("because the application allocates", detail)
        self.edge("pauses.count", log(20), log(40, 3.9), log(40, 4.1))
        self.edge("pauses.count", log(20, 0.4), log(40, 0.45), log(40, 0.55))

    def test_one_run_without_more_work_needs_a_greater_rise(self):
        self.edge("pauses.p50", terse(), terse(23.9), terse(24.1))
        self.edge("pauses.p50", terse(), terse(16.9), terse(17.1), "--tolerance", "70%")

    def test_more_threads_count_if_they_could_lengthen_a_pause(self):
        def log(ms, threads):
            return with_safepoints(terse(ms), ms, f", Threads: 1 runnable, {threads} total")
        detail = self.edge("time_paused", log(20, 30), log(23, 49), log(23, 60))
        self.assertIn("because there are 60 threads to scan, up from 30", detail)
        self.edge("time_paused", log(4, 30), log(4.6, 40), log(4.6, 41))

    def test_without_a_count_slower_safepoints_stand_for_more_threads(self):
        def log(ms, around):
            return with_safepoints(terse(ms), ms + around)
        detail = self.edge("time_paused", log(10, 0.1), log(12, 0.17), log(12, 0.19))
        self.assertIn("there seem to be more threads", detail)

    def test_more_references_count_in_either_dialect(self):
        def unified(ms, found, **options):
            counts = "".join(f"\\1[debug][gc,phases,ref] GC(\\2)         Discovered: {count}\n"
                             for count in (99, found - 99))
            return re.sub(r"(\[\S+s])\[info]\[gc] GC\((\d+)\)",
                          rf"\1[info][gc,start] GC(\2) {YOUNG}\n{counts}\g<0>",
                          terse(ms, **options))

        def legacy(ms, found):
            counts = (f"[WeakReference, 99 refs, 0.0000100 secs]"
                      f"[FinalReference, {found - 99} refs, 0.0000100 secs]")
            return detailed(ms, 2 * ms).replace("[PSYoungGen", counts + "[PSYoungGen")
        for log in (unified, legacy):
            detail = self.edge("time_paused", log(10, 99), log(11.5, 590), log(11.5, 699))
            self.assertIn("finds 699 weak, soft or finalizer references, up from 99", detail)
        self.check(0, unified(10, 1000), unified(23, 2000, count=10, gap=2, garbage=80))

    def test_a_slower_machine_is_named(self):
        detail = self.edge("pauses.p50", terse(), terse(18, gap=1.19), terse(18, gap=1.21),
                           verdict="unknown")
        self.assertIn("machine seems to have been slower", detail)
        self.check(3, five(10), five(30, gap=2))

    def test_a_slower_machine_explains_only_so_much(self):
        self.edge("pauses.p50", terse(), terse(127, gap=2), terse(129, gap=2))
        self.edge("pauses.max", terse(), terse(630, gap=2), terse(650, gap=2))
        self.edge("pauses.p50", terse(), terse(26.3, gap=1.1), terse(26.5, gap=1.1))

    def test_on_a_slower_machine_a_short_pause_may_lose_a_time_slice(self):
        self.edge("pauses.p50", terse(0.2), terse(6.3, gap=1.3), terse(6.5, gap=1.3))

    def test_much_more_work_shows_on_a_slower_machine(self):
        self.edge("pauses.p50", detailed(), detailed(200, 400, survived=12_600, gap=2),
                  detailed(200, 400, survived=12_900, gap=2))

    def test_cpu_time_tells_waiting_from_work(self):
        detail = self.edge("pauses.p50", detailed(), detailed(300, 290), detailed(300, 310))
        self.assertIn("because each pause takes 55% more CPU time", detail)
        checks = self.check(3, detailed(), detailed(200, 200))
        self.assertIn("off the processor", checks["pauses.p50"]["detail"])

    def test_cpu_time_that_keeps_up_shows_on_a_slower_machine(self):
        self.edge("pauses.p50", detailed(), detailed(400, 710, gap=2), detailed(400, 730, gap=2))

    def test_a_longest_pause_that_waited_is_the_machine_s(self):
        def log(cpu):
            lines = detailed(cpu=150).splitlines(keepends=True)
            return "".join(lines[:-1]) + lines[-1].replace("0.1000000", "0.5000000").replace(
                "user=0.15", f"user={cpu}").replace("real=0.10", "real=0.50")
        self.edge("pauses.max", detailed(cpu=150), log("0.10"), log("0.50"))

    def test_fewer_gc_threads_are_not_waiting(self):
        def log(threads, ms):
            return f"CommandLine flags: -XX:ParallelGCThreads={threads}\n{detailed(ms, 300)}"
        detail = self.edge("pauses.p50", log(2, 100), log(2, 300), log(1, 300))
        self.assertIn("under other JVM settings", detail)

    def test_a_collection_that_was_asked_for_is_never_the_machine_s_fault(self):
        self.edge("pauses.full.count", terse(), terse(gap=2, more=[(20, FULL)]),
                  terse(gap=2, more=[(20, "Pause Full (System.gc())")]))

    def test_faster_code_is_no_regression(self):
        checks = self.check(0, five(10), five(10, gap=0.5))
        self.assertIn("ran faster", checks["time_paused"]["detail"])


class Lengths(Gate):
    def test_a_run_that_ended_early(self):
        detail = self.edge("the runs went the distance", five(10), [*five(10), terse(count=9)],
                           [*five(10), terse(count=8)], verdict="unknown")
        self.assertIn("5.log lasts 8.09 s", detail)
        self.check(0, terse(count=3, kept=1), terse(count=1, kept=1))
        self.check(3, terse(count=4, kept=1), terse(count=1, kept=1))

    def test_a_run_that_is_far_longer_is_named(self):
        for count, warnings in ((42, 0), (43, 1)):
            self.check(0, terse(), terse(count=count))
            self.assertEqual(len(self.result["warnings"]), warnings)

    def test_skip_hides_no_run(self):
        checks = self.check(3, five(10), [*five(10), terse(count=2)], "--skip", "3s")
        self.assertIn("5.log ended before", checks["the candidate has all its runs"]["detail"])

    def test_a_saved_report_remembers_the_runs_that_skip_left_out(self):
        runs = self.folder([*five(10), terse(10, count=2)])
        saved = self.write("saved.json", self.gcsift("--json", "--skip", "5s", runs).stdout)
        again = self.write("again.json", self.gcsift("--json", saved).stdout)
        done = self.gcsift("check", "--require", "pauses.max<1s", again, status=3)
        self.assertIn("ended before --skip", " ".join(done.stdout.split()))

    def test_findings_cannot_clear_a_log_without_pauses(self):
        self.gcsift("check", "--fail-on", "critical", stdin=fixture("jdk17-zgc-terse.log"),
                    status=3)


class Roles(Gate):
    def side(self, name, **logs):
        for role, runs in logs.items():
            for number, log in enumerate(runs):
                self.write(f"{name}/run{number}.jvm-{role}.log",
                           later(log, number + 10 * len(role)))
        return self.scratch / name

    def test_like_is_compared_with_like(self):
        idle = ["[0.004s][info][gc] Using G1\n"] * 5
        main = self.side("main", build=five(50), old=five(10), version=idle)
        for name, ms, status in (("same", 10, 0), ("worse", 12, 1)):
            side = self.side(name, build=five(50), new=five(ms), version=idle)
            text = self.gcsift("check", "--baseline", main, side, status=status).stdout
        self.assertRegex(text, r"new:\ntime_paused .*\npauses.p50 +10.0 ms +12.0 ms .* FAIL")
        self.assertRegex(text, r"build:\ntime_paused .* ok")
        saved = self.write("main.json", self.gcsift("--json", main).stdout)
        self.assertEqual(self.gcsift("check", "--baseline", saved, side, status=1).stdout, text)
        self.assertIn("only the JVM new", self.gcsift("compare", main, side).stdout)

    def test_a_launcher_that_collects_in_some_runs_decides_nothing_until_it_is_busy(self):
        main = self.side("main", launcher=[terse(count=n) for n in (0, 0, 0, 0, 1)], test=five(10))
        for name, ms, status in (("once", 90, 0), ("long", 110, 1)):
            side = self.side(name, launcher=five(ms, count=1), test=five(10))
            self.gcsift("check", "--baseline", main, side, status=status)

    def test_a_missing_jvm_cannot_pass(self):
        done = self.gcsift("check", "--baseline", self.side("a", build=five(50), test=five(10)),
                           self.side("b", build=five(50)), status=3)
        self.assertIn("test: on both sides", done.stdout)


class Compare(Gate):
    def compare(self, *args, **options):
        result = json.loads(self.gcsift("compare", "--json", *args, **options).stdout)
        return result["sides"][1], {row["metric"]: row["sides"] for row in result["metrics"]}

    def test_before_and_after_in_one_log(self):
        log = terse([10.0] * 10 + [30.0] * 40)
        side, rows = self.compare("--split-at", "+10.5s", stdin=log)
        self.assertEqual([cell["median"] for cell in rows["pauses.count"]], [10, 40])
        self.assertAlmostEqual(rows["pauses.count"][1]["change_pct"], 0, delta=7)
        self.assertEqual(rows["pauses.p50"][1]["change_pct"], 200)
        self.assertIn("young pauses are 3.0 times as long", side["explanation"])
        self.refused("does not cover", "compare", "--split-at", "+99s", stdin=log)

    def test_a_time_of_day_splits_two_lives(self):
        log = "".join(f"[2026-05-01T12:0{life}:{second:02}.000+0000]"
                      + pause_line(second, second, ms)
                      for life, ms in ((0, 10), (1, 20)) for second in range(1, 20))
        _, rows = self.compare("--split-at", "12:00:40", stdin=log)
        self.assertEqual([cell["median"] for cell in rows["pauses.p50"]], [10, 20])

    def test_a_split_just_before_a_restart_names_the_new_flags(self):
        def life(minute, ratio, ms):
            dated = re.sub(r"(?m)^[\d.]+", lambda at: f"2026-05-01T12:0{minute}:"
                           f"{float(at[0]):06.3f}+0000: {at[0]}", detailed(ms))
            return ("OpenJDK 64-Bit Server VM (25.302-b08) for linux-amd64 JRE (1.8.0_302-b08)\n"
                    f"CommandLine flags: -XX:InitialHeapSize=8388608 -XX:NewRatio={ratio} "
                    f"-XX:+UseCompressedOops -XX:+UseParallelGC\n{dated}")
        done = self.gcsift("compare", "--split-at", "12:00:15",
                           stdin=life(0, 2, 100) + life(1, 3, 200))
        self.assertIn("-XX:NewRatio: 2 against 3", done.stdout)

    def test_flags_and_reasons(self):
        def log(flags, **options):
            return self.folder(f"CommandLine flags: {flags} -XX:+UseCompressedOops "
                               f"-XX:+UseParallelGC\n{detailed(**options)}")
        side, rows = self.compare(
            log("-XX:InitialHeapSize=8388608 -XX:NewRatio=3"),
            log("-XX:+AlwaysPreTouch -XX:InitialHeapSize=16777216 -XX:NewRatio=3", ms=400, cpu=100))
        self.assertEqual(side["differing_settings"], ["-Xms: 8.00 MiB against 16.0 MiB",
                                                      "-XX:AlwaysPreTouch: not set against on"])
        self.assertGreater(rows["reasons.waiting.total"][1]["median"], 5000)
        self.assertIn("off the processor", side["explanation"])

    def test_no_range_reaches_below_nothing(self):
        _, rows = self.compare(self.folder([terse(ms) for ms in (9, 10, 90)]),
                               self.folder([terse(ms) for ms in (1, 2, 3)]))
        self.assertAlmostEqual(rows["pauses.p50"][1]["change_low_pct"], 100 / 90 - 100, places=1)
