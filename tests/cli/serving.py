"""`gcsift serve` and Prometheus on loopback ports, for the tests that need them."""
import datetime
import json
import re
import socket
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request

from harness import GCSIFT, ROOT, YOUNG, Case, wait_for

OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
BANNER = "[0.004s][info][gc] Using G1\n"


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as file:
        file.write(text)


def dated(born_ago, ids, title=YOUNG, ms=4.0, now=None):
    """A pause for each id, one a second, of a JVM that started so many seconds ago."""
    def line(uptime, text):
        date = datetime.datetime.fromtimestamp(birth + uptime, datetime.timezone.utc)
        return f"[{date:%Y-%m-%dT%H:%M:%S.%f}"[:-3] + f"+0000][{uptime:.3f}s][info][gc] {text}\n"
    birth = (now or time.time()) - born_ago
    return line(0.004, "Using G1") * (ids[0] == 0) + "".join(
        line(1 + i, f"GC({i}) {title} 50M->10M(256M) {ms:.3f}ms") for i in ids)


class ServeCase(Case):
    def setUp(self):
        super().setUp()
        self.logs = self.scratch / "logs"
        self.logs.mkdir()

    def serve(self, *args, **options):
        self.address = free_address()
        with open(self.scratch / "stderr", "w") as stderr:
            self.server = self.start(GCSIFT, "serve", "--listen", self.address,
                                     *(args or [self.logs]), stderr=stderr, **options)
        self.addCleanup(self.stop_server, self.server)
        wait_for(lambda: self.get("/healthz")[0] == 200)

    def stop_server(self, server):
        server.terminate()
        self.assertEqual(server.wait(30), 0, (self.scratch / "stderr").read_text())

    def get(self, path, **options):
        try:
            request = urllib.request.Request(f"http://{self.address}{path}", **options)
            with OPENER.open(request, timeout=30) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()
        except urllib.error.URLError:
            return None, ""

    def samples(self, name):
        found = re.findall(rf"^gcsift_{name}\{{(.*)\}} (\S+)$", self.get("/metrics")[1], re.M)
        return [(dict(re.findall(r'(\w+)="((?:\\.|[^"\\])*)"', labels)), float(value))
                for labels, value in found]

    def by_log(self, name):
        """Sums by the log's path within the folder, and by the source if there is one."""
        sums = {}
        for labels, value in self.samples(name):
            key = labels["log"].removeprefix(f"{self.logs}/")
            key += f" {labels['source']}" if "source" in labels else ""
            sums[key] = sums.get(key, 0) + value
        return sums

    def expect_that(self, read, expected):
        try:
            wait_for(lambda: read() == expected)
        except AssertionError:
            self.assertEqual(read(), expected)

    def expect(self, name, expected):
        self.expect_that(lambda: self.by_log(name), expected)

    def expect_pauses(self, expected):
        self.expect("pause_seconds_count", expected)


def dashboard_queries():
    panels = json.loads((ROOT / "dashboards/grafana.json").read_text())["panels"]
    return [re.sub(r"\$\w+", ".*", target["expr"].replace("$__rate_interval", "1m"))
            for panel in panels for target in panel["targets"]]


class PrometheusCase(Case):
    def start_prometheus(self, config):
        self.prometheus = free_address()
        self.start("prometheus", "--config.file", self.write("prometheus.yml", json.dumps(config)),
                   "--storage.tsdb.path", self.scratch / "data", "--web.listen-address",
                   self.prometheus, "--storage.tsdb.retention.time=100y", **QUIET)

    def query(self, expression, **parameters):
        arguments = urllib.parse.urlencode({"query": expression, **parameters})
        try:
            with OPENER.open(f"http://{self.prometheus}/api/v1/query?{arguments}") as answer:
                return [float(row["value"][1]) for row in json.load(answer)["data"]["result"]]
        except urllib.error.URLError:
            return []
