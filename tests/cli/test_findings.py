import json

from harness import ROOT, Case, pause_line

SCHEMA = json.loads((ROOT / "schemas/report.schema.json").read_text())
IDS = SCHEMA["$defs"]["finding"]["properties"]["id"]["enum"]


def live_set_log(sizes, interval):
    return "".join(pause_line((i + 1) * interval, i, 5, "Pause Full (Ergonomics)",
                              f"990M->{size}M(1000M)") for i, size in enumerate(sizes))


class Findings(Case):
    def found(self, *args, **options):
        return {finding["id"]: finding for finding in self.report(*args, **options)["findings"]}

    def test_each_rule_fires_and_keeps_quiet_and_is_documented(self):
        page = (ROOT / "docs/findings.md").read_text()
        for name in IDS:
            with self.subTest(name):
                self.assertTrue(self.found(f"findings/{name}.fires.log")[name]["advice"])
                self.assertNotIn(name, self.found(f"findings/{name}.quiet.log"))
                self.assertIn(f"`{name}`", page)

    def test_a_leaks_severity_follows_the_evidence(self):
        for interval, step, severity in ((1, 30, "info"), (3600, 5, "warning"),
                                         (3600, 30, "critical")):
            leak = self.found(stdin=live_set_log(range(100, 100 + 21 * step, step), interval))
            self.assertEqual(leak["heap-leak"]["severity"], severity)
        self.assertAlmostEqual(leak["heap-leak"]["growth_bytes_per_s"], (30 << 20) / 3600, delta=1)
        self.assertAlmostEqual(leak["heap-leak"]["time_left_s"], 10 * 3600, delta=1)

    def test_shapes_of_the_live_set(self):
        for leaks, sizes in ((False, [100, 200, 300] + [400] * 17),
                             (False, [100] * 8 + [300, 500, 700, 500, 300] + [100] * 7),
                             (False, [100, 200, 300, 400, 500] * 4),
                             (False, [100] * 17 + [300, 500, 700]),
                             (True, [100] * 12 + list(range(120, 400, 20))),
                             (True, list(range(100, 980, 110)) + [985] * 12)):
            with self.subTest(sizes):
                self.assertEqual("heap-leak" in self.found(stdin=live_set_log(sizes, 600)), leaks)

    def test_exhaustion_is_found_though_the_application_recovered(self):
        found = self.found("jdk21-g1-oom.log")
        self.assertLess(self.report("jdk21-g1-oom.log")["live_set"]["last_bytes"], 20 << 20)
        self.assertEqual(list(found)[0], "heap-exhaustion")
        self.assertEqual(found["full-gc"]["caused_by"], "heap-exhaustion")

    def test_advice_fits_the_jdk(self):
        log = ("Java HotSpot(TM) Server VM (24.80-b11) for linux-x86 JRE (%s), built on Apr 10\n"
               "1.000: [Full GC (Last ditch collection) 9K->1K(30K), 0.0020000 secs]\n")
        for version, flag in (("1.7.0_80-b15", "-XX:PermSize"), ("1.8.0_5", "-XX:MetaspaceSize")):
            self.assertIn(flag, self.found(stdin=log % version)["metaspace-pressure"]["advice"])
