"""The alert rules, under `promtool test rules`: each on both sides of its threshold."""
import json
import re
import subprocess

from harness import ROOT, Case, needs

RULES = ROOT / "dashboards/alerts.yml"
COUNT, BUCKET = 'pause_seconds_count kind="full"', 'pause_seconds_bucket kind="full",le="1.0"'
STOPPED = 'stopped_seconds_total reason="%s"'
FINDING = 'finding finding="%s",severity="%s"'
LAST_EVENT = "last_event_timestamp_seconds"


def heap(live, is_bound=0):
    return {"live_set_bytes": f"{live}x90", "heap_limit_bytes": "100x90",
            "live_set_is_upper_bound": f"{is_bound}x90"}


# For each alert: series that fire it at minute 90, and then others that do not. A sample a minute.
CASES = {
    "JvmCriticalFinding": [{FINDING % ("heap-exhaustion", "critical"): "1x90"},
                           {FINDING % ("full-gc", "warning"): "1x90"},
                           {FINDING % ("heap-exhaustion", "critical"): "1x80 stale"}],
    "JvmHeapLeak": [{FINDING % ("heap-leak", "warning"): "_x74 1x16"},
                    {FINDING % ("heap-leak", "warning"): "_x76 1x14"}],
    "JvmOftenStopped": [{STOPPED % "roots": "0+3.1x90", STOPPED % "waiting": "0+3.1x90"},
                        {STOPPED % "roots": "0+5.9x90", STOPPED % "allocation-stall": "0+60x90"}],
    "JvmLongPause": [{COUNT: "0+5x88 446 451", BUCKET: "0+5x90"},
                     {COUNT: "1+5x90", BUCKET: "0+5x90"},
                     {COUNT: "1+5x88 0 5", BUCKET: "0+5x88 0 5"}],
    "JvmHeapNearlyFull": [heap(91), heap(89), heap(95, is_bound=1)],
    "JvmRestarting": [{"restarts_total": "0x80 1 2 3x8"}, {"restarts_total": "7x80 8 9x9"}],
    "JvmFellSilent": [{LAST_EVENT: f"{74 * 60}x90", COUNT: "0+1.1x74 81.4x16"},
                      {LAST_EVENT: f"{76 * 60}x90", COUNT: "0+1.1x74 81.4x16"},
                      {LAST_EVENT: f"{74 * 60}x90", COUNT: "0+0.9x74 66.6x16"}],
    "GcLogUnread": [{"unread_lines_total": "0x80 11x10"}, {"unread_lines_total": "50x80 59x10"}],
}


def rule_test(alert, series, fires):
    inputs = [{"series": 'gcsift_%s{log="gc.log",%s}' % key.partition(" ")[::2], "values": values}
              for key, values in series.items()]
    firing = 'count by (alertname) (ALERTS{alertstate="firing",log="gc.log"})'
    expected = [{"labels": f'{{alertname="{alert}"}}', "value": 1}] * fires
    return {"interval": "1m", "input_series": inputs,
            "promql_expr_test": [{"expr": firing, "eval_time": "90m", "exp_samples": expected}]}


@needs("promtool")
class Alerts(Case):
    def test_each_fires_past_its_threshold_and_not_before(self):
        self.assertEqual(re.findall(r"alert: (\w+)", RULES.read_text()), list(CASES))
        for alert, cases in CASES.items():
            with self.subTest(alert):
                tests = [rule_test(alert, series, not i) for i, series in enumerate(cases)]
                file = self.write("test.yml", json.dumps({"rule_files": [str(RULES)],
                                                          "tests": tests}))
                done = subprocess.run(["promtool", "test", "rules", file], capture_output=True,
                                      text=True)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
