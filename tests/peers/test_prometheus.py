"""Against a real Prometheus and node_exporter, on loopback."""
import datetime
import subprocess

from harness import needs, wait_for
from serving import QUIET, PrometheusCase, dashboard_queries, free_address

LOGS = ("jdk21-g1.log", "jdk25-zgc.log", "jdk8-cms.log")
ONLY_SERVED = ("heap_limit", "finding", "restarts", "last_event")


def queries_without_serve():
    return [query for query in dashboard_queries()
            if not any(f"gcsift_{name}" in query for name in ONLY_SERVED)]


def seconds(time):
    return datetime.datetime.fromisoformat(time).timestamp()


@needs("prometheus", "promtool", "prometheus-node-exporter")
class Prometheus(PrometheusCase):
    def test_promtool_accepts_the_report(self):
        for log in (*LOGS, "jdk17-zgc-terse.log", "jdk25-epsilon.log"):
            text = self.gcsift("--format", "prometheus", "--label", 'a=\\"', log).stdout
            done = subprocess.run(["promtool", "check", "metrics"], input=text, text=True,
                                  capture_output=True)
            self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_backfill_gives_the_reports_figures_and_fills_the_dashboard(self):
        backfill = self.scratch / "gc.om"
        self.gcsift("timeline", "--format", "openmetrics", "--step=200ms", "-o", backfill, *LOGS)
        subprocess.run(["promtool", "tsdb", "create-blocks-from", "openmetrics", backfill,
                        self.scratch / "data"], check=True, **QUIET)
        self.start_prometheus({})
        runs = self.report(*LOGS)["runs"]
        for run in runs:
            series = f'{{run="{run["run"]}"}}'
            after = {"time": seconds(run["end_time"]) + 1}
            query = f"sum(gcsift_pause_seconds_count{series})"
            count = wait_for(lambda: self.query(query, **after))
            self.assertEqual(count, [run["pauses"]["count"]])
            self.assertEqual(self.query(f"gcsift_allocated_bytes_total{series}", **after),
                             [run["allocation"]["total_bytes"]])
        for query in queries_without_serve():
            values = [value for run in runs
                      for value in self.query(query, time=seconds(run["end_time"]) + 1)]
            self.assertTrue(any(value >= 0 for value in values), query)

    def test_node_exporter_serves_the_textfile(self):
        self.gcsift("--format", "prometheus", "-o", self.scratch / "gc.prom", *LOGS)
        exporter = free_address()
        self.start("prometheus-node-exporter", "--web.listen-address", exporter,
                   "--collector.disable-defaults", "--collector.textfile",
                   "--collector.textfile.directory", self.scratch, **QUIET)
        self.start_prometheus({"scrape_configs": [{"job_name": "node", "scrape_interval": "200ms",
                                                   "static_configs": [{"targets": [exporter]}]}]})
        count = wait_for(lambda: self.query("sum(gcsift_pause_seconds_count)"))
        self.assertEqual(count, [self.report(*LOGS)["pauses"]["count"]])
        for query in queries_without_serve():
            self.assertTrue(wait_for(lambda: self.query(query.removesuffix(" > 0"))), query)
