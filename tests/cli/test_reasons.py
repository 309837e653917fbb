"""Every stopped millisecond is charged to one reason."""
import csv
import json
import re

from harness import FIXTURES, ROOT, Case
from made_logs import (FULL, header, line, old_full, pause, pauses, safepoint, worker_phase)

START = "Pause Young (Concurrent Start) (%s)"
PHASES = ["  Merge Heap Roots: 1.0ms", "  Evacuate Collection Set: 16.0ms",
          worker_phase("Ext Root Scanning", 2.0), worker_phase("Scan Heap Roots", 3.0),
          worker_phase("Object Copy", 10.0), worker_phase("Termination", 1.0),
          "  Post Evacuate Collection Set: 2.5ms", "    Reference Processing: 2.0ms"]


class Reasons(Case):
    def charged(self, log, key="reasons"):
        return {row["id"]: round(row["total_ms"], 3) for row in self.report(stdin=log)[key]}

    def test_they_add_up_in_every_fixture(self):
        for log in sorted(FIXTURES.glob("*.log")) + [FIXTURES / "openj9-gencon.xml"]:
            report = self.report(log)
            if not report["pauses"]:
                continue
            with self.subTest(log.name):
                outside = (report["safepoints"] or {}).get("outside_pauses_total_ms") or 0
                self.assertAlmostEqual(
                    sum(row["total_ms"] for row in report["reasons"]
                        if row["id"] != "allocation-stall"),
                    report["pauses"]["total_ms"] + outside, places=4)

    def test_nested_phases_count_once(self):
        self.assertEqual(self.charged(header() + pause(1, 0, 20, inside=PHASES)),
                         {"object-copy": 10, "remembered-set": 4, "roots": 2, "references": 2,
                          "imbalance": 1, "other": 1})
        legacy = ("1.000: [GC remark [GC ref-proc[SoftReference, 1 refs, 0.0010000 secs]"
                  "[FinalReference, 9 refs, 0.0050000 secs], 0.0070000 secs], 0.0100000 secs]\n")
        self.assertEqual(self.charged(legacy), {"references": 7, "unknown": 3})

    def test_a_lump_is_unknown_and_the_report_names_the_flag(self):
        log = header() + pause(1, 0, 20, inside=PHASES[:2])
        self.assertEqual(self.charged(log), {"unknown": 19, "remembered-set": 1})
        self.assertIn("-Xlog:gc*,gc+phases=debug",
                      [row["flag"] for row in self.report(stdin=log)["not_logged"]])

    def test_a_trigger_takes_its_own_cycle_only(self):
        def cycle(at, gc_id, cause):
            return (pause(at, gc_id, 3, START % cause)
                    + pause(at + 1, gc_id + 1, 20, "Pause Remark")
                    + pause(at + 2, gc_id + 1, 1, "Pause Cleanup"))
        log = header() + cycle(1, 0, "G1 Humongous Allocation") + cycle(5, 2, "G1 Evacuation Pause")
        self.assertEqual(self.charged(log), {"humongous": 24, "unknown": 23, "marking": 1})

    def test_a_cycle_keeps_its_trigger_across_saved_pieces(self):
        young = [pause(2 + i, 2 + i) for i in range(24)]
        first = header() + pause(1, 0, 3, START % "Metadata GC Threshold") + "".join(young[:12])
        second = ("".join(young[12:]) + pause(26, 1, 50, "Pause Remark")
                  + pauses(9, every=1.0, first=26))
        saved = [self.write(f"{i}.json", self.gcsift("--json", stdin=piece).stdout)
                 for i, piece in enumerate((first, second))]
        joined = self.report(*saved)
        self.assertEqual(joined["reasons"], self.report(stdin=first + second)["reasons"])
        self.assertEqual(joined["worst_pauses"][0]["reason"], "metaspace")

    def test_concurrent_collectors_cycles_follow_their_triggers(self):
        zgc = (header("The Z Garbage Collector") + line(1, "GC(0) Garbage Collection (System.gc())")
               + line(1.1, "GC(0) Pause Mark Start 2.000ms")
               + line(2, "GC(1) Garbage Collection (Warmup)")
               + line(2.1, "GC(1) Pause Mark Start 1.000ms")
               + line(3, "Allocation Stall (main) 7.000ms"))
        self.assertEqual(self.charged(zgc), {"allocation-stall": 7, "explicit": 2, "roots": 1})
        shenandoah = (header("Shenandoah") + line(1, "Trigger: GC request (System.gc())")
                      + line(1.1, "GC(0) Pause Final Mark 2.000ms") + line(2, "Trigger: Learning")
                      + line(2.1, "GC(1) Pause Final Mark 1.000ms"))
        self.assertEqual(self.charged(shenandoah), {"explicit": 2, "marking": 1})

    def test_waiting_and_the_kernel(self):
        for ms, cpu, workers, expected in (
                (1000, (100, 0), 1, {"waiting": 900, "unknown": 100}),
                (1000, (880, 0), 1, {"waiting": 120, "unknown": 880}),
                (1000, (910, 0), 1, {"unknown": 1000}),
                (1000, (1000, 0), 3, {"unknown": 1000}),
                (1000, (1000, 0), 4, {"waiting": 200, "unknown": 800}),
                (1000, (250, 750), 1, {"kernel": 750, "unknown": 250})):
            using = f"Using {workers} workers of 8 for evacuation"
            log = header() + pause(2, 0, ms, inside=[using], cpu=cpu)
            self.assertEqual(self.charged(log), expected)

    def test_short_pauses_show_waiting_only_in_their_sum(self):
        def log(count, ticks_in_ten):
            return header() + "".join(pause(i + 1, i, 10, cpu=(10 * (i % 10 < ticks_in_ten), 0))
                                      for i in range(count))
        self.assertEqual(self.charged(log(100, 3)), {"waiting": 700, "unknown": 300})
        self.assertEqual(self.charged(log(100, 9)), {"unknown": 1000})
        self.assertEqual(self.charged(log(1, 0)), {"unknown": 10})

    def test_a_full_collection_is_growth_under_60_percent_of_the_limit(self):
        for capacity, reason in ((590, "heap-growth"), (610, "heap-full")):
            log = header("Serial") + pause(1, 0, 50, FULL, f"500M->100M({capacity}M)")
            self.assertEqual(self.charged(log), {reason: 50})
        terse = pause(1, 0, 50, FULL, "90M->80M(100M)") + pause(2, 1, 70, FULL, "900M->80M(1000M)")
        self.assertEqual(self.charged(terse), {"heap-full": 70, "heap-growth": 50})

    def test_full_collections_without_a_cause(self):
        self.assertEqual(self.charged(old_full(1, old=1900)), {"heap-full": 300})
        self.assertEqual(self.charged(old_full(1, perm=99)), {"metaspace": 300})
        self.assertEqual(self.charged(old_full(1, perm=97)), {"unknown": 300})
        hourly = "".join(old_full(1 + 3601 * i) for i in range(3))
        self.assertEqual(self.charged(hourly), {"explicit": 900})

    def test_safepoints_and_long_stops(self):
        log = (header() + pause(1, 0, 600) + safepoint(1, "G1CollectForAllocation", 30, 601)
               + safepoint(2, "ThreadDump", 2, 40))
        self.assertEqual(self.charged(log),
                         {"unknown": 600, "vm-operation": 40, "time-to-safepoint": 32, "other": 1})
        self.assertEqual(self.charged(log, "long_stop_reasons"), {"unknown": 600})

    def test_a_safepoint_is_unknown_where_the_log_cannot_tell_what_held_it(self):
        for extra, expected in ((9, {"unknown": 4, "other": 9}), (10, {"unknown": 14})):
            log = header() + pause(1, 0) + safepoint(1, "G1CollectForAllocation", 0, 4 + extra)
            self.assertEqual(self.charged(log), expected)
        stopped = "Total time for which application threads were stopped: %s seconds\n"
        self.assertEqual(self.charged(old_full(1, old=1900) + stopped % 0.3 + stopped % 0.9),
                         {"unknown": 900, "heap-full": 300})

    def test_every_output_carries_them(self):
        log = header() + pause(1, 0, 200, inside=PHASES + [worker_phase("Object Copy", 150.0)])
        event, = self.rows("events", stdin=log)
        self.assertEqual((event["reason"], event["phases"][0]),
                         ("object-copy", {"name": "Merge Heap Roots", "duration_ms": 1}))
        table = self.gcsift("events", "--format", "csv", stdin=log).stdout
        row, = csv.DictReader(table.splitlines())
        self.assertTrue(row["phases"].startswith("Merge Heap Roots=1.0;Evacuate"), row["phases"])
        self.assertEqual(sum(step["stopped_object_copy_ms"] or 0 for step in
                             self.rows("timeline", "--step", "1m", stdin=log)), 160)
        self.assertIn('gcsift_stopped_seconds_total{reason="object-copy"} 0.16\n',
                      self.gcsift("--format", "prometheus", stdin=log).stdout)
        self.assertEqual(self.report(stdin=log)["worst_pauses"][0]["phases"][0]["name"],
                         "Object Copy")
        self.assertIn("160 ms went to copying",
                      self.report("--around", "+1s", stdin=log)["incident"]["explanation"])

    def test_a_budget_can_name_one_but_not_pass_on_what_is_not_logged(self):
        detailed = header() + pause(1, 0, 20, inside=PHASES)
        self.gcsift("check", "--require", "reasons.references.total<3ms", stdin=detailed)
        self.gcsift("check", "--require", "reasons.object-copy.share<40%", stdin=detailed, status=1)
        self.gcsift("check", "--require", "reasons.references.total<3ms",
                    stdin=header() + pause(1, 0, 20), status=3)

    def test_an_older_report_has_none(self):
        self.assertIsNone(self.report("schema-1.json")["reasons"])

    def test_each_is_documented(self):
        schema = json.loads((ROOT / "schemas/report.schema.json").read_text())
        self.assertEqual(re.findall(r"^\| `([a-z-]+)` \| [A-Z]",
                                    (ROOT / "docs/reasons.md").read_text(), re.M)[:20],
                         schema["$defs"]["reason"]["enum"])
