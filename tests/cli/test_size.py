"""`size`, on the logs of a toy JVM whose work can be run again in any heap."""
import json
import random
import re
from dataclasses import dataclass, replace

import jsonschema
from harness import ROOT, Case, fixture

MIB = 1 << 20
SCHEMA = json.loads((ROOT / "schemas/size.schema.json").read_text())


def header(collector, heap, initial=None):
    return [f"[0.001s][info][gc] Using {collector}",
            f"[0.001s][info][gc,init] Heap Initial Capacity: {initial or heap}M",
            f"[0.001s][info][gc,init] Heap Max Capacity: {heap}M"]


@dataclass
class Serial:
    """Sizes are MiB, and rates MiB/s. One MiB in `kept` outlives the young generation."""
    heap: int = 600
    live: float = 100
    seconds: float = 1200
    rate: float = 200
    kept: float = 100
    leak: float = 0
    levels_at: float = 1  # the share of the run by which the leak has ended
    young: int = 0
    xmx: int = 0
    burst: float = 1  # the rate's multiple in the last tenth of the run
    explicit_every: int = 0

    def run(self):
        """The log, the number of pauses and their milliseconds."""
        young = self.young or self.heap // 3
        eden, room = young * 0.8, self.heap - young
        lines = header("Serial", self.xmx or self.heap, self.heap)
        pauses, now, old = [], 0, self.live

        def pause(title, ms, young_before, old_after):
            nonlocal now, old
            start = f"[{now:.3f}s][info][gc,start] GC({len(pauses)}) Pause {title}"
            now += ms / 1000
            at = f"[{now:.3f}s][info]"
            lines.extend([
                start,
                f"{at}[gc,heap] GC({len(pauses)}) DefNew: {young_before * 1024:.0f}K->0K"
                f"({young * 921.6:.0f}K)",
                f"{at}[gc,heap] GC({len(pauses)}) Tenured: {old * 1024:.0f}K->"
                f"{old_after * 1024:.0f}K({room * 1024}K)",
                f"{at}[gc] GC({len(pauses)}) Pause {title} {young_before + old:.0f}M->"
                f"{old_after:.0f}M({self.heap - young // 10}M) {ms:.3f}ms"])
            old = old_after
            pauses.append(ms)

        ran = 0
        while True:
            step = eden / self.rate / (self.burst if ran > 0.9 * self.seconds else 1)
            ran, now = ran + step, now + step
            if ran > self.seconds:
                return "\n".join([*lines, ""]), len(pauses), sum(pauses)
            live = self.live + self.leak * min(1, ran / self.seconds / self.levels_at)
            if self.explicit_every and len(pauses) % self.explicit_every == 1:
                pause("Full (System.gc())", live, 0, live)
            if old + eden / self.kept > room:
                pause("Full (Allocation Failure)", live, eden, live)
            else:
                pause("Young (Allocation Failure)", 0.4 + 2 * eden / self.kept, eden,
                      old + eden / self.kept)

    @property
    def log(self):
        return self.run()[0]


def g1(heap=1000, live=100, count=200, eden=500, humongous=0, full=False, ms=10.0):
    lines = [*header("G1", heap), "[0.001s][info][gc,init] Heap Region Size: 1M"]
    for i in range(count):
        at, title = f"[{5 * (i + 1)}.000s][info]", "Young (Normal) (G1 Evacuation Pause)"
        if full and i == count - 2:
            title = "Full (G1 Compaction Pause)"
        held = humongous * (i == count // 2)
        lines += [f"{at}[gc,start] GC({i}) Pause {title}",
                  f"{at}[gc,heap] GC({i}) Humongous regions: {held}->0",
                  f"{at}[gc] GC({i}) Pause {title} {live + eden + held}M->{live}M({heap}M) {ms}ms"]
    return "\n".join([*lines, ""])


def shenandoah(heap=2000, live=200, cycle_ms=100, freed=1000, period=1):
    lines = header("Shenandoah", heap)
    for i in range(100):
        at, end = (f"[{period * (i + 1) + late:.3f}s][info][gc] GC({i})"
                   for late in (0, cycle_ms / 1000))
        lines += [f"{at} Pause Init Mark 0.100ms", f"{end} Concurrent marking {cycle_ms}.000ms",
                  f"{end} Pause Final Mark 0.100ms",
                  f"{end} Concurrent cleanup {live + freed}M->{live}M({heap}M) 0.010ms"]
    return "\n".join([*lines, ""])


def zgc(cycle_ms):
    """The same work as shenandoah()'s."""
    lines = header("The Z Garbage Collector", 2000)
    for i in range(100):
        at, end = (f"[{i + 1 + late:.3f}s][info][gc] GC({i})" for late in (0, cycle_ms / 1000))
        lines += [f"{at} Garbage Collection (Allocation Rate)", f"{at} Pause Mark Start 0.100ms",
                  f"{end} Concurrent Mark {cycle_ms}.000ms",
                  f"{end} Garbage Collection (Allocation Rate) 1200M(60%)->200M(10%)"]
    return "\n".join([*lines, ""])


class Sizing(Case):
    def size(self, log, *args, status=0):
        answer = json.loads(self.gcsift("size", "--json", *args, stdin=log, status=status).stdout)
        jsonschema.validate(answer, SCHEMA)
        return answer

    def row(self, log, heap):
        return self.size(log, f"--xmx={heap}m")["sizes"][0]

    def verdicts(self, log, *heaps):
        return [row["verdict"] for row in self.size(log, *(f"--xmx={h}m" for h in heaps))["sizes"]]

    def recommended(self, log, *args):
        return self.size(log, *args)["recommended_heap_bytes"] / MIB

    def obstacle(self, log, *args):
        answer = self.size(log, *args, status=3)
        self.assertEqual((answer["recommended_heap_bytes"], answer["sizes"]), (None, []))
        return answer["cannot_tell"]["id"]


class Predictions(Sizing):
    def test_the_logged_heap_gives_the_logged_figures(self):
        names = ["jdk11-cms-terse", "jdk21-g1", "jdk7-parallel-perm", "jdk8-cms", "jdk8-g1",
                 "jdk8-g1-terse", "jdk8-parallel", "jdk8-serial", "sizes/96m"]
        for log in [*(fixture(f"{name}.log") for name in names), shenandoah()]:
            answer, pauses = self.size(log), self.report(stdin=log)["pauses"]
            row, = (row for row in answer["sizes"] if row["heap_bytes"] == answer["heap_bytes"])
            with self.subTest(pauses["total_ms"]):
                self.assertEqual(row["pause_count"], pauses["count"])
                self.assertAlmostEqual(row["paused_ms"], pauses["total_ms"], 3)

    def test_other_heaps_are_predicted_and_none_that_fails_is_ok(self):
        chance = random.Random(1)
        for _ in range(12):
            live = chance.randrange(50, 2000)
            jvm = Serial(live * chance.randrange(3, 8), live, rate=2 * live,
                         kept=chance.randrange(30, 200), young=chance.choice([0, live // 2]))
            heaps = [int(live * factor) for factor in (1, 1.45, 3, 5, 12)]
            rows = self.size(jvm.log, *(f"--xmx={heap}m" for heap in heaps))["sizes"]
            with self.subTest(jvm):
                self.assertEqual([row["verdict"] for row in rows], 2 * ["too-small"] + 3 * ["ok"])
                for heap, row in zip(heaps[2:], rows[2:]):
                    _, count, ms = replace(jvm, heap=heap).run()
                    self.assertAlmostEqual(row["pause_count"] / count, 1, delta=0.1)
                    self.assertTrue(row["stopped_low_ms"] <= ms <= row["stopped_high_ms"], row)

    def test_a_heap_that_ran_on_full_collections_predicts_roomy_ones(self):
        jvm = Serial(heap=300, live=150, rate=400, kept=50, seconds=300, leak=49.5, levels_at=0.05)
        self.assertGreater(jvm.log.count("Pause Full"), 10 * jvm.log.count("Pause Young"))
        for heap in (450, 1200):
            _, count, ms = replace(jvm, heap=heap).run()
            row = self.row(jvm.log, heap)
            self.assertAlmostEqual(row["pause_count"] / count, 1, delta=0.1)
            self.assertTrue(ms / 2 < row["stopped_ms"] < 2 * ms < jvm.run()[2] / 2, row)

    def test_g1_grows_a_heap_only_while_its_pauses_take_much_of_the_time(self):
        def count_with_more_xmx(ms):
            log = g1(ms=ms).replace("Initial Capacity: 1000M", "Initial Capacity: 16M")
            return self.row(log, 4000)["pause_count"]
        self.assertEqual(count_with_more_xmx(250.0), 200)
        self.assertLess(count_with_more_xmx(500.0), 100)

    def test_a_smaller_heap_never_stops_less(self):
        for name in ("sizes/96m", "sizes/128m", "sizes/256m"):
            rows = self.size(fixture(f"{name}.log"), *(f"--xmx={h}m" for h in range(32, 96, 2)))
            stopped = [row["stopped_ms"] for row in rows["sizes"] if row["stopped_ms"]]
            with self.subTest(name):
                self.assertLess(max(b / a for a, b in zip(stopped, stopped[1:])), 1.02, stopped)

    def test_cms_scans_the_cards_of_a_larger_old_generation(self):
        log = fixture("jdk8-cms.log").replace(b"CommandLine flags: ",
                                              b"CommandLine flags: -XX:MaxNewSize=8388608 ")
        small, large = self.row(log, 1024), self.row(log, 8192)
        self.assertGreater(large["paused_ms"], 1.3 * small["paused_ms"])

    def test_a_real_log_predicts_real_runs_in_other_heaps(self):
        source = fixture("sizes/128m.log")
        for heap in (96, 256):
            row, pauses = self.row(source, heap), self.report(f"sizes/{heap}m.log")["pauses"]
            self.assertAlmostEqual(row["pause_count"] / pauses["count"], 1, delta=0.3)
            self.assertAlmostEqual(row["stopped_ms"] / pauses["total_ms"], 1, delta=0.3)

    def test_explicit_collections_cost_the_same_in_any_heap(self):
        jvm = Serial(explicit_every=20)
        explicit = jvm.log.count("Pause Full (System.gc()) ") * jvm.live
        self.assertTrue(explicit < self.row(jvm.log, 6000)["stopped_ms"] < explicit + 6000)

    def test_advice_stays_near_the_logged_heap(self):
        self.assertEqual(self.recommended(g1(heap=16384, eden=800)), 1024)
        log = Serial(heap=64, live=10, rate=7000, kept=10**6, seconds=2).log
        self.assertRegex(self.gcsift("size", stdin=log).stdout,
                         r"Recommended +256 MiB.* more may pay")

    def test_a_large_eden_spares_more_copying_the_sooner_promoted_objects_die(self):
        def kept_by_8_times_the_heap(jvm):
            return self.row(jvm.log, 8 * jvm.heap)["stopped_ms"] / jvm.run()[2]
        lasting, passing = (Serial(live=live, kept=50, heap=1200) for live in (100, 10))
        self.assertLess(kept_by_8_times_the_heap(passing), 0.8 * kept_by_8_times_the_heap(lasting))

    def test_a_note_says_when_memory_is_not_the_cure(self):
        for ms, is_noted in ((490.0, False), (510.0, True)):
            notes = self.size(g1(eden=10, ms=ms), "--require", "pauses.count<=200")["notes"]
            self.assertEqual(any("stops often" in note for note in notes), is_noted)

    def test_a_fixed_young_generation_keeps_its_size(self):
        answer = self.size(Serial(young=60).log)
        self.assertEqual(answer["flags"][2:], ["-Xmn60m"])
        self.assertEqual(self.size(Serial().log)["flags"][2:], [])
        self.assertNotIn("-Xmn", str(self.size(Serial(young=420, xmx=1000).log)["flags"]))

    def test_a_heap_that_did_not_grow_gains_from_xms_alone(self):
        jvm = Serial(heap=180, xmx=4000, kept=20)
        answer = self.size(jvm.log, "--xmx=8g")
        self.assertEqual(answer["sizes"][0]["pause_count"], jvm.run()[1])
        self.assertRegex(" ".join(answer["flags"]), r"^-Xmx\d+m$")
        self.assertGreater(answer["with_equal_xms"]["heap_bytes"], 200 * MIB)
        self.assertIn("-Xms", self.gcsift("size", stdin=jvm.log).stdout)
        self.assertIsNone(self.size(replace(jvm, rate=2).log)["with_equal_xms"])

    def test_more_is_recommended_only_while_it_pays(self):
        self.assertEqual(self.recommended(Serial(rate=10, kept=10, seconds=2400).log), 208)
        busy = Serial(rate=2000, kept=20, seconds=120)
        heap = int(self.recommended(busy.log))
        least, chosen, twice = (replace(busy, heap=size).run()[2] for size in (208, heap, 2 * heap))
        self.assertTrue(least / 1.5 > chosen < 1.25 * twice, (heap, least, chosen, twice))

    def test_logs_of_one_work_in_different_heaps_get_much_the_same_advice(self):
        advice = [self.recommended(fixture(f"sizes/{heap}m.log")) for heap in (96, 128, 256)]
        self.assertLess(max(advice) / min(advice), 1.3, advice)

    def test_the_sizes_at_a_remark_are_not_taken_for_promotion(self):
        def stopped_in_a_larger_heap(at_remark):
            log = re.sub(r"(.*GC\()(\d*5)\) Pause Young.*ms\n", lambda line: line[0] + "".join(
                f"{line[1]}{line[2]}) Pause {title} {at_remark}M->{at_remark}M(1000M) 0.100ms\n"
                .replace(".000s", f".{ms}s") for title, ms in (("Remark", 400), ("Cleanup", 700))),
                g1(count=60))
            return self.row(log, 8000)["stopped_ms"]
        self.assertAlmostEqual(stopped_in_a_larger_heap(500) / stopped_in_a_larger_heap(100), 1,
                               delta=0.05)

    def test_scanning_is_paid_for_at_each_collection(self):
        def stopped_in_a_larger_heap(phase):
            log = re.sub(r"(.*)\[gc,heap\] (GC\(\d+\)) Humongous.*\n",
                         rf"\1[gc,phases] \2     {phase} (ms):   Min: 8.0, Avg: 8.0, Max: 8.0, "
                         r"Diff: 0.0, Sum: 16.0, Workers: 2\n", g1())
            return self.row(log, 4000)["stopped_ms"]
        self.assertLess(stopped_in_a_larger_heap("Scan Heap Roots"),
                        0.8 * stopped_in_a_larger_heap("Object Copy"))


class Safety(Sizing):
    def test_the_old_generation_must_hold_the_live_set_with_room_to_spare(self):
        self.assertEqual(self.verdicts(Serial(rate=20, kept=10).log, 149, 151, 172, 173),
                         ["too-small", "tight", "tight", "ok"])

    def test_a_heap_that_would_thrash_is_tight(self):
        self.assertEqual(self.verdicts(Serial(rate=1000, kept=20, seconds=100).log, 180, 300),
                         ["tight", "ok"])

    def test_without_an_old_collection_the_bound_decides(self):
        answer = self.size(Serial(heap=3000, seconds=300).log, "--xmx=900m", "--xmx=1300m")
        self.assertEqual(answer["live_set_basis"], "upper-bound")
        self.assertAlmostEqual(answer["live_set_bytes"] / MIB, 700, delta=10)
        self.assertEqual([row["verdict"] for row in answer["sizes"]], ["too-small", "ok"])
        self.assertIn("upper bound", self.gcsift("size", stdin=g1()).stdout)
        self.assertEqual(self.size(Serial().log)["live_set_basis"], "full-collections")

    def test_what_piles_up_after_the_last_reading_counts(self):
        def grown(last):
            return re.sub(r"(GC\(199\) Pause .*->)100M", rf"\g<1>{last}M", g1(full=True))
        self.assertEqual(self.size(grown(124))["live_set_bytes"], 100 * MIB)
        self.assertEqual(self.size(grown(126))["live_set_bytes"], 126 * MIB)

    def test_the_busiest_stretch_decides(self):
        calm, bursty = Serial(kept=20), Serial(kept=20, burst=8)
        self.assertAlmostEqual(self.size(bursty.log)["busiest_load"], 8 / 1.7, delta=0.7)
        self.assertEqual([self.verdicts(jvm.log, 190) for jvm in (calm, bursty)],
                         [["ok"], ["tight"]])
        self.assertIn("Busiest", self.gcsift("size", stdin=bursty.log).stdout)
        self.assertNotIn("Busiest", self.gcsift("size", stdin=calm.log).stdout)

    def test_g1_needs_a_reserve_and_room_for_humongous_objects(self):
        self.assertEqual(self.verdicts(g1(), 99, 101, 133, 134),
                         ["too-small", "tight", "tight", "ok"])
        self.assertEqual(self.verdicts(g1(humongous=350), 499, 501), ["tight", "ok"])
        self.assertEqual(self.verdicts(g1(live=25), 36, 37), ["tight", "ok"])
        self.assertEqual(self.recommended(g1()), 224)

    def test_a_heap_in_which_the_collector_fell_behind_is_not_ok(self):
        self.assertEqual(self.verdicts(g1(full=True), 1249, 1250), ["tight", "ok"])

    def test_nor_is_one_that_paced_the_application(self):
        for ms, verdict in ((900, "ok"), (1100, "tight")):
            log = shenandoah() + (
                "[101.000s][info][gc,stats] Allocation pacing accrued:\n"
                f"[101.000s][info][gc,stats]   {ms} of  2000 ms ( 50.0%): main\n")
            self.assertEqual(self.verdicts(log, 2000), [verdict])

    def test_pacing_hides_how_fast_the_application_would_allocate(self):
        def least_ok(ms):
            return self.size(shenandoah(heap=500, freed=250, cycle_ms=500) + (
                "[101.000s][info][gc,stats] Allocation pacing accrued:\n"
                f"[101.000s][info][gc,stats]   {ms} of 99000 ms ( 50.0%): main\n"
            ))["least_ok_heap_bytes"]
        self.assertGreater(least_ok(50000), 1.2 * least_ok(2000))

    def test_a_concurrent_collector_needs_room_to_allocate_through_its_cycles(self):
        self.assertEqual(self.verdicts(shenandoah(), 239, 241, 470, 500),
                         ["too-small", "tight", "tight", "ok"])
        self.assertEqual(self.verdicts(shenandoah(cycle_ms=400), 1000, 1200), ["tight", "ok"])
        small, large = (self.row(shenandoah(cycle_ms=400), heap) for heap in (400, 2000))
        self.assertTrue(small["stalled_ms"] > 0 == large["stalled_ms"])
        self.assertEqual(self.verdicts(shenandoah(cycle_ms=850), 2000), ["ok"])
        self.assertEqual(self.verdicts(shenandoah(cycle_ms=950), 2000), ["tight"])

    def test_zgc_needs_room_to_start_a_cycle_late(self):
        def least_ok(log):
            return self.size(log)["least_ok_heap_bytes"] / MIB
        self.assertAlmostEqual(least_ok(shenandoah(cycle_ms=10)), 300, delta=25)
        self.assertAlmostEqual(least_ok(zgc(cycle_ms=10)), 400, delta=25)

    def test_objects_grow_from_32_gib(self):
        log = g1(heap=30000, live=21000, eden=4000)
        self.assertEqual(self.verdicts(log, 32767, 32768, 40000), ["ok", "tight", "ok"])


class Refusals(Sizing):
    def test_no_heap_is_enough_for_a_leak(self):
        self.assertEqual(self.obstacle(Serial(leak=200).log), "leak")
        self.assertIn("Fix the leak",
                      self.gcsift("size", stdin=Serial(leak=200).log, status=3).stdout)
        self.assertIn(self.obstacle(b"", "jdk21-g1-oom.log"), ("leak", "ran-out"))

    def test_no_heap_cures_a_young_generation_that_is_far_too_small(self):
        self.assertEqual(self.obstacle(g1(eden=10, ms=3400.0)), "overhead")
        self.size(g1(eden=10, ms=3200.0))

    def test_too_few_collections(self):
        self.assertEqual(self.obstacle(g1(count=4)), "few-gcs")
        self.size(g1(count=5))
        self.assertEqual(self.obstacle(Serial(live=399, seconds=20).log), "ran-out")

    def test_start_up_alone(self):
        self.assertEqual(self.obstacle(g1(live=400, eden=50, count=55)), "start-up")
        self.size(g1(live=400, eden=50, count=57))
        self.assertEqual(self.obstacle(g1(live=400, eden=5, count=119)), "start-up")
        self.size(g1(live=400, eden=5, count=121))

    def test_lost_collections(self):
        def without(every):
            return re.sub(r".*GC\((\d+)\).*\n",
                          lambda line: "" if int(line[1]) % every == 1 else line[0], g1())
        self.assertEqual(self.obstacle(without(10)), "losses")
        self.size(without(12))

    def test_logs_that_lack_too_much(self):
        self.assertEqual(self.obstacle(b"", "jdk17-parallel-undecorated.log"), "details")
        self.assertEqual(self.obstacle(b"", "jdk17-zgc-terse.log"), "details")
        self.assertEqual(self.obstacle(b"", "openj9-gencon.xml"), "collector")

    def test_bad_options(self):
        for size in ("512", "1023k", "17t", "lots"):
            self.refused("is not a heap size", "size", f"--xmx={size}")
        self.refused("does not predict pauses.p99", "size", "--require", "pauses.p99<5ms")
        self.refused("needs < or <=", "size", "--require", "time_paused>2%")
        self.refused("needs > or >=", "size", "--require", "throughput<98%")


class Answers(Sizing):
    def test_a_budget_gives_the_least_heap_that_meets_it(self):
        jvm = Serial(rate=400, kept=50)
        loose, strict = (self.recommended(jvm.log, "--require", f"time_paused<{pct}%")
                         for pct in (50, 3))
        self.assertEqual(loose * MIB, self.size(jvm.log)["least_ok_heap_bytes"])
        self.assertGreater(strict, loose)
        ms = replace(jvm, heap=int(strict)).run()[2]
        self.assertTrue(1.5 < ms / jvm.seconds / 10 < 3, ms)
        self.assertEqual(self.recommended(jvm.log, "--require", "throughput>97%"), strict)
        self.assertEqual(self.recommended(jvm.log, "--require", "pauses.count<1000"), 1920)
        unmet = self.size(jvm.log, "--require", "time_paused<0.01%", status=1)
        self.assertEqual((unmet["recommended_heap_bytes"], unmet["flags"]), (None, []))

    def test_a_fleet_has_the_greatest_saving_first(self):
        for name, log in dict(small=g1(), large=g1(heap=8000, eden=4000), brief=g1(count=2, ms=9.0),
                              cramped=g1(heap=150, eden=20)).items():
            self.write(f"{name}/gc.log", log)
        answer = self.size(b"", self.scratch)
        order = ["large", "small", "cramped", "brief"]
        self.assertEqual([run["file"].split("/")[-2] for run in answer["runs"]], order)
        self.assertIsNone(answer["recommended_heap_bytes"])
        text = self.gcsift("size", "--xmx=140m", self.scratch).stdout
        self.assertEqual(re.findall(r"(\w+)/gc.log", text), order)
        self.assertRegex(text, r" ok\n.*few-gcs")

    def test_a_saved_report_and_the_page_give_the_answer_of_the_log(self):
        log = self.write("gc.log", Serial(burst=5).log)
        answer = self.size(b"", log)
        self.assertEqual(self.size(self.gcsift("--json", log).stdout), answer)
        page = self.gcsift("--format=html", log).stdout
        self.assertIn(f"suits a heap of {answer['recommended_heap_bytes'] // MIB} MiB", page)
        self.assertIn("Time stopped, by heap size", page)

    def test_the_text_fits_a_screen(self):
        lines = self.gcsift("size", "sizes/256m.log").stdout.splitlines()
        self.assertLessEqual(len(lines), 26)
        self.assertLessEqual(max(map(len, lines)), 80)

    def test_advice_to_enlarge_the_heap_takes_the_recommended_size(self):
        log = g1(148, eden=40, full=True)
        flags = [finding["flags"] for finding in self.report(stdin=log)["findings"]]
        self.assertIn(self.size(log)["flags"], flags)

    def remark(self, log):
        found = re.search(r"^Heap size +(.*)", self.gcsift(stdin=log).stdout, re.M)
        return found and found[1]

    def test_the_report_remarks_on_a_heap_that_is_far_off(self):
        self.assertIn("too large for this work, which suits 224 MiB",
                      self.remark(g1(480, eden=200)))
        self.assertIsNone(self.remark(g1(479, eden=200)))
        self.assertIsNone(self.remark(g1(1790, live=400)))
        self.assertIn("too large", self.remark(g1(1792, live=400)))
        self.assertIsNone(self.remark(g1(count=11)))
        self.assertIn("too large", self.remark(g1(count=13)))
        self.assertIn("too small", self.remark(g1(148, eden=20, full=True)))
        self.assertIsNone(self.remark(g1(150, eden=20, full=True)))

    def test_the_report_remarks_on_a_heap_that_was_hardly_used(self):
        def brief(heap):
            return g1(heap, count=4).replace("[20.000s]", "[70.000s]")
        self.assertIn("only 600 MiB of 2.34 GiB was ever used", self.remark(brief(2400)))
        self.assertIsNone(self.remark(brief(2399)))
