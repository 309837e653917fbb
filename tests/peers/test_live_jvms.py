"""`serve` and --pid on real JVMs, with a real Prometheus, on loopback."""
import re
import shlex
import subprocess

from harness import GCSIFT, ROOT, needs, wait_for
from serving import QUIET, PrometheusCase, ServeCase, dashboard_queries

LOGGING = "-Xlog:gc*,safepoint:file=%s:time,uptime,level,tags:filecount=99,filesize=20k"


class JvmCase(ServeCase):
    def setUp(self):
        super().setUp()
        subprocess.run(["javac", "-d", self.scratch, ROOT / "bench/Churn.java"], check=True)

    def java(self, seconds, *flags):
        return self.start("java", "-Xmx64m", "-Dlive=20", "-Drate=100", f"-Dseconds={seconds}",
                          *flags, "-cp", self.scratch, "Churn", cwd=self.logs, **QUIET)


@needs("java", "javac", "prometheus")
class Live(JvmCase, PrometheusCase):
    def test_prometheus_gets_each_jvms_pauses_through_rotation_and_restarts(self):
        self.serve()
        self.start_prometheus({
            "rule_files": [str(ROOT / "dashboards/alerts.yml")],
            "scrape_configs": [{"job_name": "gcsift", "scrape_interval": "200ms",
                                "static_configs": [{"targets": [self.address]}]}]})
        wait_for(lambda: self.query("gcsift_jvms"))
        jvms = {"g1": ("gc.log", "-XX:+UseG1GC"), "serial": ("gc-%t.log", "-XX:+UseSerialGC"),
                "zgc": ("gc-%p.log", "-XX:+UseZGC")}
        for folder in jvms:
            (self.logs / folder).mkdir()
        for _ in range(2):
            running = [self.java(3, collector, LOGGING % f"{folder}/{name}")
                       for folder, (name, collector) in jvms.items()]
            self.assertEqual([jvm.wait(120) for jvm in running], [0, 0, 0])
        for folder in jvms:
            report, series = self.report(self.logs / folder), f'{{log=~".*/{folder}/.*"}}'
            counts = f"sum by (log) (gcsift_pause_seconds_count{series})"
            self.expect_that(lambda: self.query(counts), [report["pauses"]["count"]])
            self.assertEqual(self.query(f"gcsift_restarts_total{series}"), [1])
            self.assertEqual(self.query(f"gcsift_heap_limit_bytes{series}"), [64 << 20])
        for counter in ("pause_seconds_count", "stopped_seconds_total", "allocated_bytes_total"):
            self.assertEqual(self.query(f"sum(resets(gcsift_{counter}[5m]))"), [0])
        self.write("logs/slow.log", "[9.000s][info][gc] GC(0) Pause Full (System.gc()) "
                                    "50M->10M(256M) 6000.000ms\n")
        for query in dashboard_queries():
            self.assertTrue(wait_for(lambda: self.query(query)), query)


@needs("java", "javac", "jcmd")
class Pid(JvmCase):
    def has_pauses(self, jvm):
        command = [GCSIFT, "events", "--type", "pause", "--pid", str(jvm.pid)]
        return subprocess.run(command, capture_output=True).stdout.count(b"\n") >= 40

    def test_a_log_with_a_relative_path_and_its_rotated_files(self):
        jvm = self.java(100, "-XX:+UseG1GC", LOGGING % "gc-%p.log")
        wait_for(lambda: self.has_pauses(jvm), 90)
        self.assertEqual(self.rows("events", "--type", "pause", "--pid", jvm.pid)[0]["gc_id"], 0)
        self.assertTrue(list(self.logs.glob("*.log.00")))

    def test_the_line_that_it_prints_turns_logging_on(self):
        jvm = self.java(100, "-XX:+UseSerialGC", "-Xmn4m")
        wait_for(lambda: str(jvm.pid) in subprocess.check_output(["jcmd", "-l"], text=True))
        message = self.gcsift("--pid", jvm.pid, status=2).stderr
        self.assertIn("is not writing a GC log", message)
        line = re.search(r"jcmd .*", message)[0].replace("/tmp/", f"{self.logs}/")
        self.assertEqual(list(self.logs.iterdir()), [])
        subprocess.run(shlex.split(line), check=True, **QUIET)
        wait_for(lambda: self.has_pauses(jvm), 90)


@needs("java", "javac")
class Recorded(JvmCase):
    def test_record_reaches_javac_and_names_a_jvm_that_will_not_log(self):
        runs = self.scratch / "runs"
        done = self.gcsift("record", "-o", runs, "--runs", 1,
                           "a=javac -version; java -Xlog:disable -version")
        self.assertEqual([log.name for log in (runs / "a").iterdir()], ["run1.jvm-Main.log"])
        self.assertIn("it has -Xlog:disable", done.stderr)

    def test_record_changes_neither_the_output_nor_the_program_s_own_log(self):
        own, runs = self.scratch / "own.log", self.scratch / "runs"
        command = (f"java -version 2>&1; java -Xmx64m -Dseconds=1 -Xlog:gc:file={own} "
                   f"-cp {self.scratch} Churn")
        alone = subprocess.run(command, shell=True, capture_output=True)
        done = self.gcsift("record", "-o", runs, "--runs", 1, f"a={command}")
        self.assertEqual(done.stdout, alone.stdout.decode())
        self.assertEqual(done.stderr, "gcsift: run 1 of 1: a\n")
        self.assertNotIn("gc,start", own.read_text())
        self.assertEqual(self.report(runs / "a/run1.jvm-Churn.log")["pauses"]["count"],
                         self.report(own)["pauses"]["count"])
