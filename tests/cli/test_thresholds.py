"""Each threshold of each finding, from both sides, and the flags that its advice gives."""
import json

from harness import ROOT, Case
from made_logs import (FULL, banner, header, line, old_full, parnew, pause, pauses, remark,
                       safepoint)

HUMONGOUS = "Pause Young (Concurrent Start) (G1 Humongous Allocation)"
METADATA = "Pause Young (Concurrent Start) (Metadata GC Threshold)"
LOCKER = "Pause Young (Normal) (GCLocker Initiated GC)"
FAILED = "Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: %s)"
ZGC = "The Z Garbage Collector"
CMS = "-XX:+UseConcMarkSweepGC"


def among(count, title, others):
    return header() + pauses(count, title=title) + pauses(others, first=count)


def fulls(after, before=1000, collector="Serial"):
    return header(collector) + pauses(2, title=FULL, sizes=f"{before}M->{after}M(1000M)")


def overflowing(count, others=0, after=100, promoted=60):
    kept = [after] * (count + 1) + [10] * others
    return "".join(parnew(i + 1, kept[max(i - 1, 0)], left, promoted)
                   for i, left in enumerate(kept))


def cpus(total, available, ms, collector="Serial"):
    return (header(collector, more=[f"CPUs: {total} total, {available} available"])
            + pauses(3, every=10, ms=ms, title="Pause Young (Allocation Failure)"))


def unloading(ms, other_ms=1.0):
    return header() + pause(5, 0, other_ms) + pause(10, 1, ms, "Pause Remark",
                                                    inside=[f"Class Unloading {ms:.3f}ms"])


def pacing(ms):
    return (header("Shenandoah") + line(1, "GC(0) Pause Init Mark 0.020ms")
            + line(100, "Allocation pacing accrued:")
            + line(100, f"  {ms} of  1000 ms (  8.0%): main")
            + line(100, f"  {ms} of  1000 ms (  8.0%): <total>"))


def small_heap(ms, count=10):
    return header("Serial", more=["Heap Initial Capacity: 8M"]) + pauses(
        count, every=1, ms=ms, title="Pause Young (Allocation Failure)", sizes="50M->10M(64M)")


def error(text):
    return header() + pause(1, 0) + f"java.lang.OutOfMemoryError: {text}\n"


# For each finding, pairs of a log and the severity that it gets there.
CASES = {
    "long-pause": [(header() + pause(9, 0, 499), None), (header() + pause(9, 0, 500), "warning"),
                   (header() + pause(9, 0, 4999), "warning"),
                   (header() + pause(9, 0, 5000), "critical"),
                   (header(ZGC) + line(1, "GC(0) Pause Mark End 49.000ms"), None),
                   (header(ZGC) + line(1, "GC(0) Pause Mark End 50.000ms"), "warning"),
                   *((banner(flags="-XX:+UseG1GC -XX:MaxGCPauseMillis=40")
                      + f"1.000: [GC pause (young) 9M->1M(99M), {seconds} secs]\n", severity)
                     for seconds, severity in (("0.0990000", None), ("0.1000000", "warning")))],
    "missed-pause-goal": [(header() + pauses(count, ms=ms) + pauses(others, first=count), severity)
                          for count, ms, others, severity in (
                              (3, 200, 0, None), (2, 201, 0, None), (3, 201, 12, "warning"),
                              (3, 201, 13, "info"), (3, 201, 57, "info"), (3, 201, 58, None))],
    "gc-overhead": [(header() + pauses(count, every=1, ms=ms), severity)
                    for count, ms, severity in ((9, 99, None), (9, 101, "warning"), (2, 300, None),
                                                (9, 499, "warning"), (9, 501, "critical"))]
    + [(header() + pause(1, 0) + pause(2, 1) + pause(900, 2, ms), severity)
       for ms, severity in ((14900, None), (15100, "warning"), (44900, "warning"),
                            (45100, "critical"))],
    "heap-exhaustion": [(fulls(950), "critical"), (fulls(940), None),
                        (fulls(800, 810), "critical"), (fulls(790, 800), None),
                        (fulls(800, 830), None), (error("Java heap space"), "critical"),
                        (error("Garbage-collected heap size exceeded."), "critical"),
                        (header("Serial", heap="4G") + fulls(990).split("\n", 3)[3], None)],
    "metaspace-exhaustion": [(error("Metaspace"), "critical"), (among(1, METADATA, 0), None),
                             (among(1, "Pause Full (Metadata GC Clear Soft References)", 0),
                              "critical")],
    "out-of-memory": [(error("unable to create native thread"), "critical"),
                      (error("Java heap space"), None)],
    "heap-growth": [(small_heap(51), "warning"), (small_heap(49), None), (small_heap(90, 9), None),
                    (header("Serial") + pause(99, 0, 9, FULL, "50M->10M(64M)"), "info")],
    "humongous-allocation": [(among(5, HUMONGOUS, 0), "info"), (among(6, HUMONGOUS, 63), "warning"),
                             (among(6, HUMONGOUS, 64), "info")],
    "gc-locker": [(among(5, LOCKER, 0), "info"), (among(6, LOCKER, 0), "warning"),
                  (line(1, "main: Retried waiting for GCLocker too often allocating 9 words"),
                   "critical")],
    "metaspace-pressure": [(among(10, METADATA, 0), "info"), (among(11, METADATA, 0), "warning")],
    "code-cache": [(header() + pause(99, 0, ms, "Pause Full (CodeCache GC Threshold)"), severity)
                   for ms, severity in ((499, "info"), (500, "warning"))] + [(header(), None)],
    "explicit-gc": [(among(1, "Pause Full (System.gc())", 0), "warning"),
                    (among(1, "Pause Young (Concurrent Start) (System.gc())", 0), "info"),
                    (among(1, "Pause Full (Heap Dump Initiated GC)", 0), None),
                    ("".join(old_full(1 + 3601 * i) for i in range(2)), None),
                    ("".join(old_full(1 + 3601 * i) for i in range(3)), "warning"),
                    ("".join(old_full(at) for at in (1, 101, 201, 305)), "warning"),
                    ("".join(old_full(at) for at in (1, 101, 201, 307)), None)],
    "tool-gc": [(among(1, "Pause Full (Heap Inspection Initiated GC)", 0), "warning"),
                (among(1, "Pause Full (System.gc())", 0), None)],
    "heap-dump": [(line(9, "GC(0) Heap Dump (after full gc) 900.000ms"), "warning"),
                  (among(1, FULL, 0), None)],
    "evacuation-failure": [(among(1, FAILED % "Allocation", 0), "warning"),
                           (among(1, FAILED % "Pinned", 0), None)],
    "full-gc": [(fulls(100), "info"), (fulls(100, collector="G1"), "warning"),
                (header("Serial") + pause(9, 0, 5000, FULL), "critical"), (old_full(1), "info"),
                (header("Serial") + pause(4, 0, 390, FULL, "990M->9M(1000M)"), "info"),
                (header("Serial") + pause(4, 0, 410, FULL, "990M->9M(1000M)"), "warning")],
    "allocation-pacing": [(pacing(50), "warning"), (pacing(49), None)],
    "survivor-overflow": [(overflowing(10), "info"), (overflowing(9), None),
                          (overflowing(10, 32), "info"), (overflowing(10, 33), None),
                          (overflowing(10, after=94), "info"), (overflowing(10, after=93), None),
                          (overflowing(10, promoted=20), None)],
    "premature-promotion": [(overflowing(9, after=10, promoted=163), "info"),
                            (overflowing(9, after=10, promoted=161), None),
                            (overflowing(8, after=10, promoted=163), None)],
    "reference-processing": [(remark(99, 1, 499), "warning"), (remark(99, 1, 498), None)],
    "slow-marking": [(remark(99, 500), "warning"), (remark(99, 499), None)],
    "class-unloading": [(unloading(99), None), (unloading(101), "info"),
                        (unloading(101, 410), None),
                        (unloading(499), "info"), (unloading(5000), "critical")],
    "single-threaded": [(cpus(4, 4, 201), "info"), (cpus(4, 4, 199), None), (cpus(3, 3, 500), None),
                        (cpus(4, 4, 500), "warning"),
                        (old_full(1, 600, space="PSOldGen"), "warning"), (old_full(1, 600), None)],
    "one-cpu": [(cpus(8, 1, 500), "warning"), (cpus(1, 1, 500), None), (cpus(8, 1, 9), None)],
    "cpu-starvation": [(header() + pause(9, 0, 490, cpu=(0, 0)), None),
                       (header() + pause(9, 0, 500, cpu=(0, 0)), "warning"),
                       (header() + pauses(3, ms=200, cpu=(150, 0)), "warning"),
                       (header() + pauses(3, ms=200, cpu=(170, 0)), None),
                       (header() + pauses(2, ms=200, cpu=(0, 0)), None)],
    "high-sys-time": [(header() + pauses(3, ms=70, cpu=(20, 50)), "warning"),
                      (header() + pauses(3, ms=70, cpu=(30, 50)), None),
                      (header() + pauses(3, ms=40, cpu=(0, 40)), None)],
    "slow-safepoint": [(header() + safepoint(99, "Cleanup", 99, 1), None),
                       (header() + safepoint(99, "Cleanup", 100, 1), "warning"),
                       (header() + safepoint(1.5, "Cleanup", 80, 1), "warning")],
    "non-gc-safepoints": [(header() + safepoint(at, "ThreadDump", 0, ms), severity)
                          for at, ms, severity in ((99, 99, None), (99, 100, "warning"),
                                                   (2, 99, None))]
    + [(header() + safepoint(5, "ThreadDump", 0, ms) + safepoint(10, "ThreadDump", 0, ms), severity)
       for ms, severity in ((49, None), (51, "warning"))],
}


class Thresholds(Case):
    def found(self, log):
        return {finding["id"]: finding for finding in self.report(stdin=log)["findings"]}

    def flags(self, log):
        return [flag for finding in self.found(log).values() for flag in finding["flags"]]

    def test_both_sides_of_each(self):
        for name, cases in CASES.items():
            for number, (log, severity) in enumerate(cases):
                with self.subTest(name, case=number):
                    self.assertEqual(self.found(log).get(name, {}).get("severity"), severity)

    def test_every_finding_is_tested_and_documented(self):
        schema = json.loads((ROOT / "schemas/report.schema.json").read_text())
        page = (ROOT / "docs/findings.md").read_text()
        for name in schema["$defs"]["finding"]["properties"]["id"]["enum"]:
            self.assertIn(f"| `{name}` |", page)
            self.assertTrue(name in CASES or
                            (ROOT / f"tests/fixtures/findings/{name}.fires.log").exists(), name)

    def test_a_larger_heap_only_if_it_was_full_and_the_machine_has_room(self):
        self.assertRegex(" ".join(self.flags(fulls(990))), r"^-Xmx\d+[mg]$")
        self.assertEqual(self.flags(fulls(10, before=100, collector="G1")), [])
        self.assertEqual(self.flags(fulls(990).replace("Version: 21.0.4+7 (release)",
                                                       "Memory: 1200M")), [])
        for count, flags in ((3, 0), (4, 1)):
            unstated = pauses(count, every=1, ms=50, title=FULL, sizes="990M->600M(1000M)")
            self.assertEqual(len(self.flags(unstated)), flags)
        self.assertEqual(self.flags(small_heap(60)), ["-Xms128m"])

    def test_no_flag_that_is_set_or_the_default_or_not_in_that_jdk(self):
        for flags, expected in (("", ["-XX:+ParallelRefProcEnabled"]),
                                ("-XX:+ParallelRefProcEnabled", [])):
            log = banner(flags=f"{CMS} {flags}") + remark(9, 1, 900)
            self.assertEqual(self.flags(log), expected)
        slow = pause(9, 0, 900, inside=["    Reference Processing: 890.0ms"])
        self.assertEqual(self.flags(header() + slow), [])
        self.assertEqual(self.flags(banner("1.7.0_80-b15") + old_full(1, perm=99)),
                         ["-XX:PermSize=256m"])
        self.assertEqual(self.flags(among(1, METADATA, 0)), ["-XX:MetaspaceSize=256m"])

    def test_explicit_collections_are_never_turned_off(self):
        request = pauses(1, title="Pause Full (System.gc())")
        self.assertEqual(self.flags(header() + request), ["-XX:+ExplicitGCInvokesConcurrent"])
        self.assertEqual(self.flags(header("Parallel") + request), [])

    def test_regions_grow_to_fit_the_objects_within_the_jdks_limit(self):
        def log(version, region, regions):
            return (header(version=version, heap="32G", more=[f"Heap Region Size: {region}"])
                    + pauses(3, title=HUMONGOUS, inside=[f"Humongous regions: {regions}->0"]))
        self.assertEqual(self.flags(log("17.0.1", "1M", 3)), ["-XX:G1HeapRegionSize=8m"])
        self.assertEqual(self.flags(log("17.0.1", "32M", 2)), [])
        self.assertEqual(self.flags(log("18.0.1", "32M", 2)), ["-XX:G1HeapRegionSize=128m"])

    def test_a_cause_takes_only_the_pauses_that_it_brought_about(self):
        request = pause(1000, 9, 9000, "Pause Full (System.gc())")
        alone = self.found(header() + pauses(9) + request)["long-pause"]
        self.assertEqual((alone["caused_by"], alone["flags"]), ("explicit-gc", []))
        beside = self.found(header() + pauses(9, ms=600) + request)["long-pause"]
        self.assertEqual((beside["caused_by"], beside["count"], beside["severity"]),
                         (None, 9, "warning"))

    def test_full_collections_follow_a_failure_only_if_they_came_after_one(self):
        failure = pause(1, 0, title=FAILED % "Allocation")
        for others, cause in ((0, "evacuation-failure"), (1, None)):
            log = header() + failure + pauses(others, first=1) + pause(30, 1 + others, title=FULL)
            self.assertEqual(self.found(log)["full-gc"]["caused_by"], cause)

    def test_episodes_have_a_start_and_an_end(self):
        times = (100, 101, 102, 900, 901)
        log = header() + "".join(pause(at, i, 600) for i, at in enumerate(times))
        self.assertEqual([(episode["start_uptime_s"], episode["end_uptime_s"], episode["count"])
                          for episode in self.found(log)["long-pause"]["episodes"]],
                         [(99.4, 102, 3), (899.4, 901, 2)])

    def test_findings_of_one_severity_rank_by_cost(self):
        log = header() + pause(100, 0, 20, "Pause Full (System.gc())") + pause(200, 1, 90, FULL)
        self.assertEqual(list(self.found(log)), ["full-gc", "explicit-gc"])
