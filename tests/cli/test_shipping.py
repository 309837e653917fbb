"""A log as production ships it gives the figures of the clean file."""
import bz2
import gzip
import json
import lzma
import shutil
import subprocess

from harness import FIXTURES, Case, at, fixture, g1_log, pause_line

FIGURES = ("pauses", "heap", "allocation", "throughput_pct", "runs.length", "input.unread_lines",
           "input.complete")
STAMP = b"2026-05-01T07:00:00.123456789Z"
CLEAN = ("jdk8-cms.log", "jdk8-g1.log", "jdk21-g1.log", "jdk25-zgc.log")


def each(change):
    return lambda log: b"".join(change(line) + b"\n" for line in log.splitlines())


def prefixed(prefix):
    return each(lambda line: prefix + line)


def docker(text, stream="stdout"):
    record = {"log": text.decode(), "stream": stream, "time": STAMP.decode()}
    return json.dumps(record, separators=(",", ":")).replace(">", "\\u003e").encode()


def zstd(log):
    return subprocess.run(["zstd", "-c"], input=log, capture_output=True, check=True).stdout


PACKERS = {"gzip": gzip.compress, "xz": lzma.compress, "bzip2": bz2.compress, "zstd": zstd}
FORMS = {
    **PACKERS,
    "gzip in members": lambda log: gzip.compress(log[:999]) + gzip.compress(log[999:]),
    "CRLF": lambda log: log.replace(b"\n", b"\r\n"),
    "CR": lambda log: log.replace(b"\n", b"\r"),
    "byte-order mark": lambda log: b"\xef\xbb\xbf" + log,
    "UTF-16": lambda log: log.decode().replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda log: ("\ufeff" + log.decode()).encode("utf-16-be"),
    "no last newline": bytes.rstrip,
    "blank lines": lambda log: log.replace(b"\n", b"\n\n"),
    "indented": prefixed(b"\t  "),
    "no-break spaces": lambda log: log.replace(b" ", "\u00a0".encode()),
    "Latin-1 title": lambda log: b"caf\xe9\n" + log,
    "copytruncate hole": lambda log: bytes(300_000) + log,
    "over-long line": lambda log: b"[x] 1.5 " * 50_000 + b"\n" + log,
    "Docker": each(lambda line: docker(line + b"\n")),
    "Docker, split": each(lambda line: docker(line[:30]) + b"\n" + docker(line[30:] + b"\n")),
    "shipper's JSON": each(lambda line: json.dumps({"a": 1, "log": line.decode()}).encode()),
    "journald JSON": each(
        lambda line: json.dumps({"_PID": "7", "MESSAGE": line.decode()}).encode()),
    "CRI": prefixed(STAMP + b" stdout F "),
    "CRI, split by stderr": each(lambda line: b"%s stdout P %s\n%s stderr F oh\n%s stdout F %s"
                                 % (STAMP, line[:40], STAMP, STAMP, line[40:])),
    "kubectl": prefixed(b"[pod/api-7d9f/app] " + STAMP + b" "),
    "Compose": prefixed(b"\x1b[36mapi-1  | \x1b[0m"),
    "Compose with time": prefixed(b"api-1  | " + STAMP + b" "),
    "syslog": prefixed(b"May  1 07:00:00 web-1 java[4711]: "),
    "journald short-iso": prefixed(b"2026-05-01T07:00:00+0200 web-1 java[4711]: "),
    "RFC 5424": prefixed(b"<30>1 2026-05-01T07:00:00.1Z web-1 java 4711 - - "),
    "Jenkins": prefixed(b"[2026-05-01T07:00:00.123Z] "),
    "Jenkins, time of day": prefixed(b"07:00:00  "),
    "GitHub Actions": prefixed(b"test\tRun tests\t2026-05-01T07:00:00.1234567Z "),
    "GitLab": prefixed(b"2026-05-01T07:00:00.123456Z 01O "),
    "service wrapper": prefixed(b"INFO   | jvm 1    | 2026/05/01 07:00:00 | "),
}


def pieces(log, count):
    lines = log.splitlines(keepends=True)
    return [b"".join(lines[len(lines) * i // count:len(lines) * (i + 1) // count])
            for i in range(count)]


class Shipping(Case):
    def assert_same(self, clean, *args, figures=FIGURES, **options):
        wanted, got = self.report(clean), self.report(*args, **options)
        for path in figures:
            self.assertEqual(at(got, path), at(wanted, path), path)

    def test_wrappers_encodings_and_compressors(self):
        for name in CLEAN:
            for form, change in FORMS.items():
                with self.subTest(log=name, form=form):
                    self.assert_same(name, stdin=change(fixture(name)))

    def test_a_rotated_set_is_ordered_by_content(self):
        for name in CLEAN:
            first, second, third = pieces(fixture(name), 3)
            files = [self.write(f"{name}/gc.log", third), self.write(f"{name}/gc.log.0", second),
                     self.write(f"{name}/gc.log.1.gz", gzip.compress(first))]
            with self.subTest(name):
                self.assert_same(name, *files)
                self.assert_same(name, files[0].parent)
                for packing in ("zip", "tar", "xztar"):
                    archive = shutil.make_archive(self.scratch / "set", packing, files[0].parent)
                    self.assert_same(name, archive)
                    self.assert_same(name, stdin=fixture(archive))

    def test_an_event_cut_across_two_files_is_joined(self):
        for name in CLEAN:
            log = fixture(name)
            for cut in range(len(log) // 2, len(log) // 2 + 400, 23):
                files = self.write("xab", log[cut:]), self.write("xaa", log[:cut])
                with self.subTest(log=name, cut=cut):
                    self.assert_same(name, *files)

    def test_files_piped_newest_first_are_one_run(self):
        for name in ("jdk8-serial.log", "jdk21-g1-oom.log", "jdk8-parallel.log"):
            with self.subTest(name):
                self.assert_same(name, stdin=b"".join(reversed(pieces(fixture(name), 4))),
                                 figures=("pauses", "duration_s", "runs.length"))

    def test_a_missing_file_is_a_gap_and_not_quiet_time(self):
        for name in ("jdk8-serial.log", "jdk21-g1-oom.log"):
            for number, piece in enumerate(reversed(pieces(fixture(name), 5)), 1):
                if number != 3:
                    self.write(f"{name}/gc.log.{number}", piece)
            whole, got = self.report(name), self.report(self.scratch / name)
            self.assertEqual((len(got["runs"]), got["input"]["gaps"]), (1, 1))
            self.assertFalse(got["input"]["complete"])
            self.assertLess(got["duration_s"], whole["duration_s"] - 0.1)
            rows = self.rows("timeline", "--step", "10ms", self.scratch / name)
            self.assertAlmostEqual(sum(row["span_s"] for row in rows), got["duration_s"], 5)
            self.assertEqual({row["run"] for row in rows}, {1})

    def test_jdk8_rotation_repeats_its_banner_without_a_restart(self):
        log = fixture("jdk8-serial.log")
        banner = b"".join(log.splitlines(keepends=True)[:3])
        first, second = pieces(log, 2)
        closed = b"2027-01-02 07:00:00 GC log file has reached the maximum size. Saved as g.2\n"
        self.write("set/g.2", first + closed)
        for number, complete in ((0, True), (4, False)):
            opened = b"2027-01-02 07:00:00 GC log file created g.%d\n" % number
            self.write("set/g.0.current", opened + banner + second)
            report = self.report(self.scratch / "set")
            self.assertEqual((len(report["runs"]), report["input"]["complete"]), (1, complete))

    def test_a_file_counts_once_under_any_name(self):
        log = fixture("jdk8-cms.log")
        copies = self.write("copy.gz", gzip.compress(log)), self.write("early", log[:9000])
        self.assert_same("jdk8-cms.log", *copies, "jdk8-cms.log", "./jdk8-cms.log")

    def test_a_folder_gives_a_run_for_each_log_and_skips_the_rest(self):
        for name in CLEAN:
            self.write(f"logs/{name}", fixture(name))
        self.write("logs/notes.txt", "took 1.5 secs\n")
        done = self.gcsift("--json", self.scratch / "logs")
        self.assertEqual(len(json.loads(done.stdout)["runs"]), len(CLEAN))
        self.assertIn("notes.txt: skipped", done.stderr)

    def test_restarts_and_pods_are_runs(self):
        logs = [fixture(name) for name in CLEAN]
        counts = [self.report(name)["pauses"]["count"] for name in CLEAN]
        mixed = sorted((i / log.count(b"\n"), b"[pod/api-%d/app] %s" % (pod, line))
                       for pod, log in enumerate(logs)
                       for i, line in enumerate(log.splitlines(keepends=True)))
        for stdin in (b"".join(logs), b"".join(line for _, line in mixed)):
            got = [run["pauses"]["count"] for run in self.report(stdin=stdin)["runs"]]
            self.assertCountEqual(got, counts)

    def test_500_runs_stay_readable_with_the_worst_first(self):
        stdin = b"".join(g1_log([1, 900 if pod == 321 else 2]).replace(b"[0.0", b"\n[0.0")
                         .replace(b"\n", b"\n[pod/api-%d/app] " % pod) for pod in range(500))
        lines = self.gcsift(stdin=stdin).stdout.splitlines()
        self.assertLess(len(lines), 40)
        heading = next(i for i, line in enumerate(lines) if line.startswith("Run "))
        self.assertIn("pod/api-321/app", lines[heading + 1])

    def test_the_wrappers_clock_serves_when_the_jvm_logged_none(self):
        stdin = "".join(f"2026-05-01T07:00:{10 * i + 1:02}.000Z stdout F "
                        + pause_line(0, i, 1000).split("] ", 1)[1] for i in range(2))
        report = self.report(stdin=stdin)
        self.assertEqual((report["start_time"], report["duration_s"]),
                         ("2026-05-01T07:00:00.000Z", 11))
        self.assertEqual(report["runs"][0]["dates_from"], "wrapper")
        self.assertIn("wrapper's", report["notes"][0])

    def test_cut_or_damaged_archives_are_refused(self):
        log = fixture("jdk8-g1.log")
        self.write("set/a.log", log)
        self.write("set/b.log", fixture("jdk8-cms.log"))
        packed = {name: pack(log) for name, pack in PACKERS.items()}
        for packing in ("zip", "gztar"):
            archive = shutil.make_archive(self.scratch / "x", packing, self.scratch / "set")
            packed[packing] = fixture(archive)
        for name, data in packed.items():
            middle = len(data) // 2
            flipped = data[:middle] + bytes([data[middle] ^ 4]) + data[middle + 1:]
            damaged = {"cut": data[:middle], "short": data[:-2], "flip": flipped}
            for damage, content in damaged.items():
                with self.subTest(form=name, damage=damage):
                    self.refused("broken.bin", self.write("broken.bin", content))
        tar = fixture(shutil.make_archive(self.scratch / "x", "tar", self.scratch / "set"))
        self.refused("damaged tar", stdin=tar[:-(-len(tar.rstrip(b"\0")) // 512) * 512])

    def test_the_locale_and_the_file_name_change_nothing(self):
        odd = self.write("-a b,'é\".log", fixture("jdk8-cms.log"))
        self.assert_same(FIXTURES / "jdk8-cms.log", odd,
                         env={"LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Tokyo"})
