"""Against a real Prometheus and node_exporter, on loopback."""
import datetime
import json
import socket
import subprocess
import urllib.error
import urllib.parse
import urllib.request

from harness import ROOT, Case, needs, wait_for

LOGS = ("jdk21-g1.log", "jdk25-zgc.log", "jdk8-cms.log")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


def dashboard_queries():
    panels = json.loads((ROOT / "dashboards/grafana.json").read_text())["panels"]
    return [target["expr"].replace("$instance", ".*").replace("$__rate_interval", "1m")
            for panel in panels for target in panel["targets"]]


def seconds(time):
    return datetime.datetime.fromisoformat(time).timestamp()


@needs("prometheus", "promtool", "prometheus-node-exporter")
class Prometheus(Case):
    def serve(self, config):
        self.address = free_address()
        self.start("prometheus", "--config.file", self.write("prometheus.yml", json.dumps(config)),
                   "--storage.tsdb.path", self.scratch / "data", "--web.listen-address",
                   self.address, "--storage.tsdb.retention.time=100y", **QUIET)

    def query(self, expression, **parameters):
        arguments = urllib.parse.urlencode({"query": expression, **parameters})
        try:
            with OPENER.open(f"http://{self.address}/api/v1/query?{arguments}") as answer:
                return [float(row["value"][1]) for row in json.load(answer)["data"]["result"]]
        except urllib.error.URLError:
            return []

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
        self.serve({})
        runs = self.report(*LOGS)["runs"]
        for run in runs:
            series = f'{{run="{run["run"]}"}}'
            after = {"time": seconds(run["end_time"]) + 1}
            query = f"sum(gcsift_pause_seconds_count{series})"
            count = wait_for(lambda: self.query(query, **after))
            self.assertEqual(count, [run["pauses"]["count"]])
            self.assertEqual(self.query(f"gcsift_allocated_bytes_total{series}", **after),
                             [run["allocation"]["total_bytes"]])
        for query in dashboard_queries():
            values = [value for run in runs
                      for value in self.query(query, time=seconds(run["end_time"]) + 1)]
            self.assertTrue(any(value >= 0 for value in values), query)

    def test_node_exporter_serves_the_textfile(self):
        self.gcsift("--format", "prometheus", "-o", self.scratch / "gc.prom", *LOGS)
        exporter = free_address()
        self.start("prometheus-node-exporter", "--web.listen-address", exporter,
                   "--collector.disable-defaults", "--collector.textfile",
                   "--collector.textfile.directory", self.scratch, **QUIET)
        self.serve({"scrape_configs": [{"job_name": "node", "scrape_interval": "200ms",
                                        "static_configs": [{"targets": [exporter]}]}]})
        count = wait_for(lambda: self.query("sum(gcsift_pause_seconds_count)"))
        self.assertEqual(count, [self.report(*LOGS)["pauses"]["count"]])
        for query in dashboard_queries():
            self.assertTrue(wait_for(lambda: self.query(query)), query)
