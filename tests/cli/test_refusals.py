"""Bad usage, bad input, limits and failed output."""
import json
import os
import resource
import subprocess

from harness import FIXTURES, GCSIFT, YOUNG, Case, fixture, g1_log, pause_line


def limit_memory():
    # A sanitizer's shadow memory would not fit.
    if not os.environ.get("SANITIZED"):
        resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))


class Refusals(Case):
    def test_inputs_that_are_no_gc_log(self):
        self.refused("empty.log: it is empty", self.write("empty.log", ""))
        self.refused("missing.log: No such file", "missing.log")
        self.refused("app.log: no GC log", self.write("app.log", "[main] done in 1.5 secs]\n"))
        self.refused("<stdin>: it is empty")
        (self.scratch / "nothing").mkdir()
        self.refused("nothing: no GC log", self.scratch / "nothing")

    def test_other_formats_are_refused_by_name(self):
        for name, line in (("JRockit", "[INFO ][memory ] [OC#2] 1.5-1.6: OC 5KB->4KB (16KB)"),
                           ("HP-UX", "<GC: 1 4  2.500000 1 48 31 2228224 0 >"),
                           ("IBM's older XML", '<af type="tenured" id="1">')):
            self.refused(name, stdin=line + "\n")

    def test_usage(self):
        for words, *args in (("no option --frmat", "--frmat"), ("not one of", "--format", "csv"),
                             ("option of \"gcsift timeline\"", "--step", "1s"),
                             ("not a duration", "--skip", "5"), ("not a time", "--since", "noon"),
                             ("KEY=VALUE", "--label", "a-b=c"), ("needs a value", "--since"),
                             ("column of that name", "events", "--label", "kind=x"),
                             ("two or more", "compare")):
            with self.subTest(args):
                self.refused(words, *args, stdin=g1_log([1]))

    def test_an_unread_line_is_shown_and_costs_no_other_event(self):
        log = pause_line(1, 0) + f"[2.000s][info][gc] GC(1) {YOUNG} 4#\x07\n" + pause_line(3, 2)
        report = self.report(stdin=log)
        self.assertEqual((report["pauses"]["count"], report["input"]["complete"]), (2, False))
        self.assertEqual(report["input"]["unread"][0]["line"], 2)
        self.assertIn("<stdin>:2", self.gcsift(stdin=log).stdout)
        self.assertIn("4#", self.gcsift("events", stdin=log).stderr)

    def test_limits(self):
        cases = {
            "limit of 65000 bytes": "1.000: [GC 9K->1K(30K), 0.0020000 secs]" * 100_000,
            "limit of 32": "1.000: [GC " + "[DefNew " * 5000,
            "limit of 64 GC ids": "".join(f"GC({i}) {YOUNG}\n" for i in range(100_000)),
            "limit of 4096 distinct": "".join(pause_line(i, i, title=f"Pause Young (c{i})")
                                              for i in range(100_000)),
            "limit of 20000 runs": b"".join(g1_log([2 + i / 1000]) for i in range(22_000)),
            "limit of 20000": "".join(f"[pod/p{i}/a] " + pause_line(1 + n, n)
                                      for i in range(30_000) for n in range(2)),
        }
        for words, stdin in cases.items():
            with self.subTest(words):
                self.refused(words, self.write("big.log", stdin), preexec_fn=limit_memory)
        self.refused("limit of 10000000 steps", "timeline", "--step", "1ms", "--format", "csv",
                     stdin=pause_line(1, 0) + pause_line(1e6, 1))

    def test_a_failed_run_leaves_the_old_output(self):
        out = self.write("out/report.txt", "old")
        self.refused("no GC log", "events", "-o", out, stdin="text\n")
        self.assertEqual([path.read_text() for path in out.parent.iterdir()], ["old"])
        self.gcsift("-o", out, "jdk8-cms.log")
        self.assertIn("Throughput", out.read_text())

    def test_output_never_replaces_a_log(self):
        log = self.write("logs/gc.log", fixture("jdk8-cms.log"))
        self.refused("will not be overwritten", "-o", log, log)
        self.refused("will not be overwritten", "-o", log, log.parent)
        self.assertEqual(log.read_bytes(), fixture("jdk8-cms.log"))

    def test_an_earlier_report_in_the_folder_is_not_counted_again(self):
        log = self.write("logs/gc.log", fixture("jdk8-cms.log"))
        for _ in range(2):
            self.gcsift("--json", "-o", log.parent / "report.json", log.parent)
        saved = json.loads((log.parent / "report.json").read_text())
        self.assertEqual(saved["pauses"], self.report(log)["pauses"])
        self.assertEqual(self.report(log.parent)["pauses"], saved["pauses"])

    def test_unwritable_output(self):
        for command in ("report", "events", "timeline"):
            self.refused("cannot write /dev/full", command, "-o", "/dev/full", "jdk8-cms.log")
        self.refused("cannot write", "-o", self.scratch / "no/such", "jdk8-cms.log")

    def test_a_closed_pipe_ends_quietly_and_keeps_a_verdict(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for status, *args in ((0, "events"), (0, "report"), (1, "check", "--require=duration<1s")):
            done = subprocess.run([GCSIFT, *args, FIXTURES / "jdk25-zgc.log"], stdout=writing,
                                  stderr=subprocess.PIPE)
            self.assertEqual((done.returncode, done.stderr), (status, b""))
