"""The gate."""
import json
import random
from xml.etree import ElementTree

from harness import YOUNG, Case, g1_log, pause_line


class Budgets(Case):
    def test_exit_statuses(self):
        good = g1_log([4, 40, 4]).decode()
        garbled = good + f"[5.000s][info][gc] GC(3) {YOUNG} 4#\n" + pause_line(6, 4)
        for status, budget, log in (
                (0, "pauses.max<=40ms", good), (1, "pauses.max < 0.04s", good),
                (0, "pauses.p99_ms<50ms", good), (1, "throughput>=99%", good),
                (0, "pauses.full.count==0", good), (0, "pauses.full.max<1ms", good),
                (0, "heap.max_used<1G", good), (1, "allocation.rate<1M/s", good),
                (1, "pauses.max<50ms", good + g1_log([60, 1]).decode()),
                (2, "pauses.max<5", good), (2, "pauses.max<5G", good), (2, "pauses.max", good),
                (3, "safepoints.max<1s", good), (3, "pauses.max<1s", g1_log([])),
                (3, "pauses.max<1s", garbled), (1, "pauses.max<1ms", garbled),
                (3, "pauses.max<1s", good + pause_line(9, 9)),
                (3, "pauses.max<1s", good + "[9.000s][info][gc,start] GC(3) Pause Full\n")):
            with self.subTest(budget=budget, status=status):
                self.gcsift("check", "--require", budget, stdin=log, status=status)

    def test_what_zgc_does_not_log_cannot_pass(self):
        for budget in ("pauses.max<1s", "pauses.count==0", "allocation.total<9G"):
            done = self.gcsift("check", "--require", budget, "jdk17-zgc-terse.log", status=3)
            self.assertIn("-Xlog:gc*", done.stdout)

    def test_mistakes(self):
        self.refused("did you mean pauses.p99?", "check", "--require", "pause.p99<1ms")
        self.refused("nothing to check", "check", "jdk8-cms.log")
        self.refused("holds no budget", "check", "--budget", self.write("empty", "# none\n"))
        self.refused("budget:2", "check", "--budget", self.write("budget", "\npauses.max<5\n"))

    def test_a_budget_file_as_windows_saves_it(self):
        text = "# limits\r\npauses.max < 1s  # generous\r\n\r\npauses.full.count == 0"
        done = self.gcsift("check", "--json", "--budget", self.write("b", text.encode("utf-16")),
                           "jdk8-cms.log", status=1)
        checks = json.loads(done.stdout)["checks"]
        self.assertEqual([check["verdict"] for check in checks], ["pass", "fail"])
        self.assertEqual(checks[1]["offenders"][0]["kind"], "full")

    def test_every_listed_metric_is_a_key_of_the_report(self):
        report = self.report("jdk25-zgc.log")
        for line in self.gcsift("check", "--list-metrics").stdout.splitlines():
            *groups, name = line.split()[0].split(".")
            if groups[:1] == ["reasons"]:
                continue
            group = report
            for key in groups:
                group = group[key]
            self.assertTrue(any(key.startswith(name) for key in group), line)

    def test_no_output_replaces_a_budget_file(self):
        budget = self.write("budget.txt", "pauses.max<1s\n")
        for option in ("-o", "--junit"):
            self.refused("is an input", "check", "--budget", budget, option, budget, "jdk21-g1.log")
        self.assertEqual(budget.read_text(), "pauses.max<1s\n")

    def test_junit_beside_markdown(self):
        log = pause_line(1, 0, 90, "Pause Young (a<b>&\"c\")") + pause_line(2, 1)
        done = self.gcsift("check", "--format", "markdown", "--junit", self.scratch / "j.xml",
                           "--require", "pauses.max<50ms", "--require", "pauses.count>0",
                           stdin=log, status=1)
        self.assertIn("| pauses.max&lt;50ms | 90.0 ms | FAIL |", done.stdout)
        suite = ElementTree.parse(self.scratch / "j.xml").find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        self.assertIn(suite.find("*/failure").get("message"), suite.find("*/failure").text)
        self.assertIn('(a<b>&"c"), at +0.910s, <stdin>:1', suite.find("*/failure").text)

    def test_fail_on(self):
        for severity, status in (("warning", 1), ("critical", 0)):
            self.gcsift("check", "--fail-on", severity, "findings/long-pause.fires.log",
                        status=status)


class Baselines(Case):
    def side(self, name, runs, change=lambda durations: durations, count=200):
        """Each run has a mood of its own, as real ones do."""
        chance = random.Random(name)
        for run in range(runs):
            mood = chance.uniform(0.96, 1.04)
            durations = change([mood * chance.uniform(8, 12) for _ in range(count)])
            self.write(f"{name}/{run}.log", g1_log(durations, count / len(durations)))
        return self.scratch / name

    def check(self, status, baseline, candidate, *args):
        done = self.gcsift("check", "--json", "--baseline", baseline, candidate, *args,
                           status=status)
        result = json.loads(done.stdout)
        result["failed"] = [c["name"] for c in result["checks"] if c["verdict"] == "fail"]
        return result

    def test_unchanged_and_faster_code_pass(self):
        for runs in (1, 2, 5):
            main = self.side(f"main{runs}", runs)
            self.check(0, main, self.side(f"same{runs}", runs))
            self.check(0, main, self.side(f"fast{runs}", runs, lambda d: [x / 2 for x in d]))

    def test_more_runs_catch_less_and_say_so(self):
        def slower(durations):
            return [duration * 1.15 for duration in durations]
        one = self.check(0, self.side("a", 1), self.side("b", 1, slower))["checks"][0]
        five = self.check(1, self.side("c", 6), self.side("d", 6, slower))["checks"][0]
        for check, caught in ((one, False), (five, True)):
            rise = check["candidate"] - check["baseline"]
            self.assertEqual(rise >= check["smallest_detectable_rise"], caught)

    def test_tolerances_and_floors(self):
        sides = self.side("main", 5), self.side("pr", 5, lambda d: [x * 1.3 for x in d])
        self.check(0, *sides, "--tolerance", "50%")
        failed = self.check(1, *sides, "--floor", "5ms", "--tolerance", "time_paused=1%")["failed"]
        self.assertEqual(failed, ["time_paused"])

    def test_extra_short_pauses_hide_nothing(self):
        padded = self.side("pr", 5, lambda d: [x * 1.5 for x in d] + [0.01] * 3000)
        self.assertIn("pauses.p90", self.check(1, self.side("main", 5), padded)["failed"])

    def test_a_few_long_pauses_are_caught_and_named(self):
        result = self.check(1, self.side("main", 5), self.side("pr", 5, lambda d: d[1:] + [70]))
        self.assertEqual(result["failed"], ["pauses.max"])
        check, = (check for check in result["checks"] if check["verdict"] == "fail")
        self.assertEqual(check["offenders"][0]["line"], 201)

    def test_a_new_full_collection_fails(self):
        main = self.side("main", 1)
        log = (main / "0.log").read_text() + pause_line(201, 200, 11, "Pause Full (Ergonomics)")
        self.assertEqual(self.check(1, main, self.write("pr.log", log))["failed"],
                         ["pauses.full.count"])

    def test_a_saved_baseline_gives_the_same_verdicts(self):
        main, candidate = self.side("main", 5), self.side("pr", 5, lambda d: [x * 2 for x in d])
        saved = self.write("main.json", self.gcsift("--json", main).stdout)
        self.assertEqual(self.check(1, saved, candidate), self.check(1, main, candidate))

    def test_other_conditions_are_warned_of(self):
        warnings = self.check(1, "jdk8-serial.log", "jdk8-cms.log")["warnings"]
        self.assertIn("serial against cms", warnings[0])
        self.assertIn("allocation rate", warnings[-1])

    def test_a_side_without_pauses_cannot_tell(self):
        self.check(3, "jdk17-zgc-terse.log", "jdk17-zgc-terse.log")

    def test_compare_gives_ranges_only_with_several_runs(self):
        sides = self.side("a", 5), self.side("b", 5, lambda d: [x * 1.5 for x in d])
        for inputs, has_range in ((sides, True), ([side / "0.log" for side in sides], False)):
            rows = json.loads(self.gcsift("compare", "--json", *inputs).stdout)["metrics"]
            cell = next(row for row in rows if row["metric"] == "pauses.p50")["sides"][1]
            self.assertAlmostEqual(cell["change_pct"], 50, delta=12)
            self.assertEqual(cell["change_low_pct"] is not None, has_range)
            if has_range:
                self.assertTrue(30 < cell["change_low_pct"] < cell["change_pct"]
                                < cell["change_high_pct"] < 70)
