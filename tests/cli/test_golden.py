"""Real logs against independent figures, and against output that has been read and approved.

UPDATE_GOLDEN=1 rewrites the approved output.
"""
import json
import os

from harness import FIXTURES, Case, at

LOGS = sorted([*FIXTURES.glob("*.log"), *FIXTURES.glob("*.xml")])
TRUTH = json.loads((FIXTURES / "truth.json").read_text())
OTHER_FORMS = {
    "report.md": ["--format", "markdown", "jdk8-cms.log"],
    "report.prom": ["--format", "prometheus", "--label", "app=a\"b", "jdk21-g1.log"],
    "events.ndjson": ["events", "--until", "+0.2s", "jdk21-g1.log"],
    "events.csv": ["events", "--format", "csv", "--min-duration", "100ms", "jdk8-cms.log"],
    "events.txt": ["events", "--format", "text", "--min-duration", "80ms", "jdk8-cms.log"],
    "timeline.txt": ["timeline", "jdk8-cms.log"],
    "timeline.csv": ["timeline", "--format", "csv", "--step", "1s", "jdk8-cms.log"],
    "incident.txt": ["--around", "+1.6s", "--width", "1s", "jdk11-serial.log"],
    "size.txt": ["size", "sizes/128m.log"],
    "size.md": ["size", "--format", "markdown", "sizes/256m.log"],
    "compare.txt": ["compare", "jdk8-serial.log", "jdk8-parallel.log", "jdk8-cms.log"],
}


class Golden(Case):
    def assert_golden(self, name, *args):
        path, output = FIXTURES / "expected" / name, self.gcsift(*args).stdout
        if os.environ.get("UPDATE_GOLDEN"):
            path.write_text(output, encoding="utf-8")
        with self.subTest(name):
            self.assertEqual(output, path.read_text(encoding="utf-8"))

    def test_every_log_has_its_true_figures(self):
        self.assertCountEqual([name for name in TRUTH if TRUTH[name]], [log.name for log in LOGS])

    def test_figures_agree_with_the_true_ones(self):
        for name, expected in TRUTH.items():
            report = self.report(name)
            for path, wanted in expected.items():
                with self.subTest(log=name, path=path):
                    if isinstance(wanted, list):
                        self.assertTrue(wanted[0] <= at(report, path) <= wanted[1])
                    else:
                        self.assertEqual(at(report, path), wanted)

    def test_text_reports(self):
        for log in LOGS:
            self.assert_golden(log.stem + ".txt", "--details", log.name)

    def test_other_forms(self):
        for name, args in OTHER_FORMS.items():
            self.assert_golden(name, *args)

    def test_text_is_at_most_80_columns_wide(self):
        for args in [["--help"], ["--details", *LOGS], *(["--details", log] for log in LOGS)]:
            self.assertLessEqual(max(map(len, self.gcsift(*args).stdout.splitlines())), 80)

    def test_a_healthy_report_fits_one_screen(self):
        lines = self.gcsift("jdk21-g1.log").stdout.splitlines()
        self.assertEqual(lines[2], "Healthy: no problems found.")
        self.assertLessEqual(len(lines), 24)
