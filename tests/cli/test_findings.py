from harness import FIXTURES, Case, pause_line


def live_set_log(sizes, interval):
    return "".join(pause_line((i + 1) * interval, i, 5, "Pause Full (Ergonomics)",
                              f"990M->{size}M(1000M)") for i, size in enumerate(sizes))


class Findings(Case):
    def found(self, *args, **options):
        return {finding["id"]: finding for finding in self.report(*args, **options)["findings"]}

    def test_each_rule_fires_and_keeps_quiet(self):
        for log in FIXTURES.glob("findings/*.fires.log"):
            name = log.name.split(".")[0]
            with self.subTest(name):
                self.assertTrue(self.found(f"findings/{name}.fires.log")[name]["advice"])
                self.assertNotIn(name, self.found(f"findings/{name}.quiet.log"))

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

    def test_a_climb_to_the_limit_is_a_leak_though_it_came_in_bursts(self):
        times = [1, 2, 3, 4, 500, 501, 502, 503] + list(range(504, 530))
        for sizes, leaks in (([100, 200, 300, 400, 500, 650, 800, 900], True),
                             ([100, 100, 100, 100, 100, 100, 500, 900], False)):
            log = "".join(pause_line(at, i, 5, "Pause Full (Ergonomics)", f"999M->{size}M(1000M)")
                          for i, (at, size) in enumerate(zip(times, sizes + [990] * 26)))
            self.assertEqual("heap-leak" in self.found(stdin=log), leaks)

    def test_a_terse_cms_log_shows_a_leak_in_its_lows_between_cycles(self):
        def log(growth):
            return "".join(
                f"{60 * i}.000: [GC (CMS Initial Mark)  900M(2000M), 0.0010000 secs]\n"
                f"{60 * i + 20}.000: [GC (Allocation Failure)  999M->{200 + growth * i}M(2000M), "
                f"0.0100000 secs]\n" for i in range(1, 15))
        self.assertIn("heap-leak", self.found(stdin=log(50)))
        self.assertNotIn("heap-leak", self.found(stdin=log(0)))
