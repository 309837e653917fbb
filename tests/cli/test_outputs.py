"""Every output tells the same story, and keeps to its schema."""
import csv
import io
import json
import math
import re

import jsonschema
from harness import FIXTURES, ROOT, Case, fixture, g1_log, pause_line

LOGS = sorted([*FIXTURES.glob("*.log"), *FIXTURES.glob("*.xml")])
CLOCKED = [log for log in LOGS if "undecorated" not in log.name]


def schema(name):
    return json.loads((ROOT / f"schemas/{name}.schema.json").read_text())


def validator(name):
    jsonschema.Draft202012Validator.check_schema(schema(name))
    return jsonschema.Draft202012Validator(schema(name))


class Rows(Case):
    def test_reports_keep_to_their_schema(self):
        for args in (LOGS, ["--around", "+1s", "--label", "a=b", "jdk8-cms.log"],
                     sorted(FIXTURES.glob("findings/*.fires.log"))):
            validator("report").validate(self.report(*args))

    def test_rows_keep_to_their_schemas_with_one_type_for_a_key(self):
        for command, name in (("events", "event"), ("timeline", "timeline-row")):
            check, types = validator(name), {}
            for row in self.rows(command, "--label", "app=x", *CLOCKED):
                check.validate(row)
                for key, value in row.items():
                    self.assertIs(types.setdefault(key, type(value)), type(value), key)
            heading = self.gcsift(command, "--format", "csv", CLOCKED[0]).stdout.split("\n")[0]
            self.assertEqual(heading.split(","), list(schema(name)["properties"]))

    def test_events_and_steps_add_up_to_the_report(self):
        for log in CLOCKED:
            report = self.report(log)
            pauses = report["pauses"]
            steps = self.rows("timeline", "--step", "20ms", log)
            self.assertAlmostEqual(sum(row["span_s"] for row in steps), report["duration_s"], 4)
            if not pauses or not pauses["count"]:
                continue
            with self.subTest(log.name):
                rows = self.rows("events", "--type", "pause", log)
                lengths = sorted(row["duration_ms"] for row in rows)
                self.assertAlmostEqual(sum(lengths), pauses["total_ms"], 4)
                self.assertAlmostEqual(lengths[math.ceil(len(lengths) * 0.9) - 1], pauses["p90_ms"],
                                       delta=pauses["p90_ms"] / 1000)
                self.assertEqual(sum(row["pause_count"] for row in steps), pauses["count"])
                self.assertAlmostEqual(sum(row["pause_total_ms"] for row in steps), sum(lengths), 4)

    def test_a_long_pause_is_shared_among_its_steps(self):
        rows = self.rows("timeline", "--step", "1s", stdin=g1_log([2500], interval=4))
        self.assertEqual([(row["pause_count"], row["throughput_pct"]) for row in rows],
                         [(0, 100), (1, 50), (0, 0), (0, 0)])

    def test_a_fitted_chart_is_the_chart_of_its_step(self):
        for interval, step in ((0.02, "200ms"), (1, "10s"), (130, "30m"), (9000, "24h")):
            log = g1_log([3 + i % 7 for i in range(150)], interval)
            with self.subTest(step=step):
                self.assertEqual(self.gcsift("timeline", stdin=log).stdout,
                                 self.gcsift("timeline", "--step", step, stdin=log).stdout)

    def test_a_chart_keeps_each_interleaved_run_together(self):
        lines = g1_log([4] * 300).splitlines(keepends=True)
        pods = (b"[pod/a/app] ", b"[pod/b/app] ")
        mixed = b"".join(pod + line for line in lines for pod in pods)
        rows = self.gcsift("timeline", stdin=mixed).stdout.splitlines()[2:]
        alone = self.gcsift("timeline", "--step", "1m", stdin=b"".join(lines)).stdout.splitlines()
        self.assertEqual([row.rstrip() for row in rows],
                         ["run 1: pod/a/app", *alone[2:], "run 2: pod/b/app", *alone[2:]])

    def test_steps_line_up_with_the_wall_clock(self):
        output = self.gcsift("timeline", "--json", "--step", "1s", "jdk8-cms.log").stdout
        self.assertEqual({row["time"][-5:] for row in json.loads(output)}, {".000Z"})

    def test_unlogged_pauses_are_not_zero_in_a_timeline(self):
        self.assertNotIn("pause_count", self.rows("timeline", "jdk17-zgc-terse.log")[0])
        self.refused("time stamps", "timeline", "jdk17-parallel-undecorated.log")

    def test_csv_cells_are_never_formulas(self):
        log = "".join(pause_line(i + 1, i, title=f"Pause Young ({cause})")
                      for i, cause in enumerate(("=SUM(A1)", ' @x,"y"', "+1", "-1")))
        rows = csv.DictReader(io.StringIO(self.gcsift("events", "--format=csv", stdin=log).stdout))
        self.assertEqual([row["cause"] for row in rows], ["'=SUM(A1)", "' @x,\"y\"", "'+1", "'-1"])

    def test_text_from_a_log_stays_text(self):
        log = pause_line(1, 0, title="Pause Young (<b>|[x](http://e) \x9b\x07)") + pause_line(2, 1)
        markdown = self.gcsift("--format", "markdown", stdin=log).stdout
        self.assertIn(r"&lt;b&gt;\|\[x\](http\://e)", markdown)
        for command in (["--details"], ["events", "--format", "text"]):
            self.assertFalse(re.search("[\x9b\x07]", self.gcsift(*command, stdin=log).stdout))


class SavedReports(Case):
    def save(self, name, *args):
        return self.write(name, self.gcsift("--json", *args).stdout)

    def test_a_report_opens_whole(self):
        for log in [*LOGS, *FIXTURES.glob("findings/*.fires.log")]:
            with self.subTest(log.name):
                saved = self.save("saved.json", "--label", "a=b", log)
                self.assertEqual(self.report(saved), json.loads(saved.read_text()))
                self.assertEqual(self.gcsift("--details", saved).stdout,
                                 self.gcsift("--details", "--label", "a=b", log).stdout)

    def test_merging_gives_the_figures_of_reading_together(self):
        saved = [self.save(f"saved/{log.name}.json", log) for log in LOGS]
        together = {**self.report(*LOGS), "runs": None}
        self.assertEqual({**self.report(*saved), "runs": None}, together)
        piped = self.report(stdin=b"".join(path.read_bytes() for path in saved))
        self.assertEqual({**piped, "runs": None}, together)

    def test_the_last_heap_reading_is_the_latest_in_any_order(self):
        saved = [self.save(f"{log}.json", log) for log in ("jdk8-cms.log", "jdk21-g1.log")]
        for order in (saved, saved[::-1]):
            self.assertEqual(self.report(*order)["heap"]["last_used_bytes"], 35 << 20)

    def test_reports_of_rotated_pieces_join_into_one_run(self):
        lines = fixture("jdk21-g1-oom.log").splitlines(keepends=True)
        saved = [self.save(f"{i}.json", self.write(f"gc.log.{i}", b"".join(part)))
                 for i, part in enumerate((lines[60:], lines[:60]))]
        merged, whole = self.report(*saved), self.report("jdk21-g1-oom.log")
        self.assertEqual((len(merged["runs"]), merged["pauses"]), (1, whole["pauses"]))

    def test_schema_1_always_opens(self):
        def assert_within(old, new, path):
            if isinstance(old, dict):
                for key in old.keys() - {"schema", "state", "message", "advice", "notes",
                                         "longest_stop_ms", "findings", "not_logged"}:
                    assert_within(old[key], new[key], f"{path}.{key}")
                # They are judged anew, so their order and their links may differ.
                self.assertLessEqual({finding["id"] for finding in old.get("findings", [])},
                                     {finding["id"] for finding in new.get("findings", [])})
            elif isinstance(old, list):
                self.assertEqual(len(old), len(new), path)
                for pair in zip(old, new):
                    assert_within(*pair, path)
            else:
                self.assertEqual(old, new, path)
        assert_within(json.loads(fixture("schema-1.json")), self.report("schema-1.json"), "")

    def test_a_report_survives_a_tool_that_sorts_keys_and_rounds_numbers(self):
        saved = json.loads(fixture("schema-1.json"), parse_int=float)
        rewritten = json.dumps(saved, sort_keys=True, indent=4).encode("utf-16")
        self.assertEqual(self.report(stdin=rewritten)["pauses"], saved["pauses"])

    def test_newer_damaged_and_misused_reports_are_refused(self):
        text = fixture("schema-1.json").decode()
        self.refused("upgrade gcsift", stdin=text.replace('"schema": 1', '"schema": 2'))
        self.refused("damaged report", stdin=text[:len(text) // 2])
        self.refused("damaged report", stdin=text.replace('"histograms"', '"gone"'))
        self.refused("keeps no events", "events", "schema-1.json")

    def test_a_saved_report_cannot_be_cut_again(self):
        cold = self.save("cold.json", "jdk8-cms.log")
        warm = self.save("warm.json", "--skip", "1s", "jdk8-cms.log")
        self.assertEqual(self.report("--skip", "1s", warm), self.report(warm))
        for args in (["--skip", "1s", cold], ["--skip", "2s", warm], [cold, warm],
                     ["check", "--baseline", warm, "jdk8-cms.log"], ["compare", cold, warm]):
            self.refused("cannot be cut again", *args)
