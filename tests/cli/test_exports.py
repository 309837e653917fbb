"""A log that comes out of a log store gives the figures of the clean file."""
import bz2
import csv
import fcntl
import gzip
import io
import itertools
import json
import lzma
import re
import subprocess
import termios
import time
from datetime import datetime, timezone

from harness import GCSIFT, Case, at, fixture, g1_log, pause_line, wait_for

FIGURES = ("pauses", "heap", "allocation", "throughput_pct", "runs.length", "jvm",
           "input.unread_lines", "input.complete")
CLEAN = ("jdk8-cms.log", "jdk8-g1.log", "jdk11-serial.log", "jdk25-zgc.log")
TIMED = (*CLEAN, "jdk7-parnew.log", "jdk8-g1-terse.log", "jdk8-parallel.log", "jdk11-cms-terse.log",
         "jdk17-zgc-terse.log", "jdk21-g1.log", "jdk21-g1-oom.log", "jdk21-shenandoah.log",
         "openj9-gencon.xml")
BORN_MS = 1777629600000  # 2026-05-01T10:00:00Z
SHORT = g1_log([5, 7, 9, 11, 13, 15])


def iso(ms, form="%Y-%m-%dT%H:%M:%S.{}Z"):
    return datetime.fromtimestamp(ms // 1000, timezone.utc).strftime(form).format(f"{ms % 1000:03}")


def records(log, pod="api-1"):
    """(time, sender, line), stamped by the JVM's uptime where the log has one."""
    found, ms = [], 0
    for number, line in enumerate(log.decode().splitlines()):
        uptime = re.search(r"(\d+)\.(\d{3})(?:s\]|: \[)", line)
        ms = max(ms, int(uptime[1] + uptime[2])) if uptime else ms + (number % 7 == 6)
        found.append((BORN_MS + ms, pod, line))
    return found


def compact(value):
    return json.dumps(value, separators=(",", ":")).replace(">", "\\u003e")


def json_lines(shape):
    return lambda rows: "".join(compact(shape(*row)) + "\n" for row in rows)


def table(header, shape, **options):
    def write(rows):
        out = io.StringIO()
        csv.writer(out, **options).writerows([header, *(shape(*row) for row in rows)])
        return out.getvalue()
    return write


def by_pod(rows):
    pods = dict.fromkeys(pod for _, pod, _ in rows)
    return [(pod, [(ms, line) for ms, name, line in rows if name == pod]) for pod in pods]


def cloudwatch(rows):
    return {"events": [{"logStreamName": pod, "ingestionTime": ms + 9000, "timestamp": ms,
                        "message": line, "eventId": "1"} for ms, pod, line in rows]}


def insights(rows):
    return {"status": "Complete", "statistics": {"recordsMatched": len(rows)}, "results": [
        [{"field": "@timestamp", "value": iso(ms, "%Y-%m-%d %H:%M:%S.{}")},
         {"field": "@log", "value": "1:/ecs/api"}, {"field": "@message", "value": line},
         {"field": "@logStream", "value": pod}] for ms, pod, line in rows]}


def loki(rows):
    return {"status": "success", "data": {"resultType": "streams", "result": [
        {"stream": {"pod": pod, "stream": "stdout"},
         "values": [[f"{ms}000000", line] for ms, line in lines]} for pod, lines in by_pod(rows)]}}


def filebeat(ms, pod, line):
    return {"@timestamp": iso(ms), "log": {"file": {"path": f"/logs/{pod}/gc.log"}},
            "message": line, "tags": ["a b", "c"], "host": {"name": "h", "os": {"name": "Linux"}}}


def elasticsearch(rows):
    return {"timed_out": False, "hits": {"total": {"value": len(rows), "relation": "eq"}, "hits": [
        {"highlight": {"message": ["<em>GC</em>"]}, "_source": filebeat(*row), "sort": [row[0]]}
        for row in rows]}}


def google(ms, pod, line):
    return {"logName": "projects/p/logs/stdout", "receiveTimestamp": iso(ms + 9000),
            "resource": {"labels": {"container_name": "app", "pod_name": pod}},
            "textPayload": line, "timestamp": iso(ms)}


def otlp(rows):
    return {"resourceLogs": [
        {"resource": {"attributes": [{"key": "k8s.pod.name", "value": {"stringValue": pod}}]},
         "scopeLogs": [{"scope": {}, "logRecords": [
             {"timeUnixNano": "0", "observedTimeUnixNano": f"{ms}000000", "severityText": "INFO",
              "body": {"stringValue": line}} for ms, line in lines]}]}
        for pod, lines in by_pod(rows)]}


def fluent_bit(ms, pod, line):
    return {"date": ms / 1000, "_p": "F", "log": line, "kubernetes": {"pod_name": pod}}


def journald(ms, pod, line):
    return {"__MONOTONIC_TIMESTAMP": "1500000000", "__REALTIME_TIMESTAMP": f"{ms}000", "_PID": "7",
            "_HOSTNAME": "h", "CONTAINER_NAME": pod, "MESSAGE": line}


def columns(rows):
    names = "PodName", "TimeGenerated", "LogMessage"
    return {"tables": [{"columns": [{"name": name} for name in names],
                        "rows": [[pod, iso(ms), line] for ms, pod, line in rows]}]}


def in_pages(shape, size, separator="\n"):
    return lambda rows: separator.join(compact(shape(rows[i:i + size]))
                                       for i in range(0, len(rows), size))


DOCUMENTS = {"CloudWatch": cloudwatch, "Insights": insights, "Loki": loki, "OTLP": otlp,
             "Elasticsearch": elasticsearch, "columns": columns,
             "Google Cloud": lambda rows: [google(*row) for row in rows]}
EXPORTS = {
    **{name: lambda rows, shape=shape: compact(shape(rows)) for name, shape in DOCUMENTS.items()},
    **{name + ", pretty": lambda rows, shape=shape: json.dumps(shape(rows), indent=2)
       for name, shape in DOCUMENTS.items()},
    "pages": in_pages(cloudwatch, 50),
    "pages on one line": in_pages(cloudwatch, 50, ""),
    "OTLP batches": in_pages(otlp, 20),
    "pretty records": lambda rows: "\n".join(json.dumps(google(*row), indent=1) for row in rows),
    "Filebeat": json_lines(filebeat),
    "Fluent Bit": json_lines(fluent_bit),
    "Fluent Bit in CloudWatch": lambda rows: compact(cloudwatch(
        [(ms, "s", compact(fluent_bit(ms, pod, line))) for ms, pod, line in rows])),
    "Google Cloud lines": json_lines(google),
    "journald": json_lines(journald),
    "journald bytes": json_lines(lambda ms, pod, line: journald(ms, pod, [*line.encode(), 13])),
    "logcli": json_lines(lambda ms, pod, line: {
        "labels": {"app": pod}, "line": line, "timestamp": iso(ms)}),
    "Splunk": json_lines(lambda ms, pod, line: {"preview": False, "result": {
        "_raw": line, "_time": iso(ms, "%Y-%m-%d %H:%M:%S.{} GMT"), "host": pod}}),
    "Vector": json_lines(lambda ms, pod, line: {
        "container_name": pod, "message": line, "source_type": "docker", "timestamp": iso(ms)}),
    "unknown name": json_lines(lambda ms, pod, line: {"ts": ms, "pod": pod, "zeile": line}),
    "CloudWatch CSV": table(["timestamp", "message", "logStreamName"],
                            lambda ms, pod, line: [ms, line, pod]),
    "Kibana CSV": table(["@timestamp", "kubernetes.pod.name", "message"], lambda ms, pod, line: [
        iso(ms, "%b %-d, %Y @ %H:%M:%S.{}"), pod, line], quoting=csv.QUOTE_ALL),
    "Grafana CSV": table(["labels", "Time", "Line", "tsNs"], lambda ms, pod, line: [
        compact({"pod": pod}), iso(ms, "%Y-%m-%d %H:%M:%S"), line, ms * 10**6]),
    "semicolons": table(["Date", "Host", "Content"], lambda ms, pod, line: [iso(ms), pod, line],
                        delimiter=";"),
    "tabs": table(["_time", "host", "_raw"], lambda ms, pod, line: [iso(ms), pod, line],
                  delimiter="\t"),
    "Docker's syslog driver": lambda rows: "".join(
        f"<30>1 {iso(ms)} h {pod} 7 {pod} - {line}\n" for ms, pod, line in rows),
    "journalctl": lambda rows: "".join(f"{iso(ms)} h {pod}[7]: {line}\n" for ms, pod, line in rows),
}


def stably_descending(rows):
    return sorted(rows, key=lambda row: -row[0])


def multiline(rows):
    """As a shipper joins each line without a stamp to the one before."""
    joined = []
    for ms, pod, line in rows:
        if joined and not line.startswith("2027"):
            joined[-1] = (joined[-1][0], pod, joined[-1][2] + "\n" + line)
        else:
            joined.append((ms, pod, line))
    return joined


def backward(log):
    return b"".join(line + b"\n" for line in reversed(log.splitlines()))


def zstd(log):
    return subprocess.run(["zstd", "-c"], input=log, capture_output=True, check=True).stdout


PACKERS = {"gzip": gzip.compress, "xz": lzma.compress, "bzip2": bz2.compress, "zstd": zstd}


class Comparing(Case):
    def assert_same(self, clean, content, figures=FIGURES):
        """Both as a file and through a pipe."""
        wanted = self.report(clean)
        for got in (self.report(self.write("export", content)), self.report(stdin=content)):
            for path in figures:
                self.assertEqual(at(got, path), at(wanted, path), path)


class Exports(Comparing):
    def test_each_export_gives_the_clean_figures(self):
        for name, (form, export) in itertools.product(CLEAN, EXPORTS.items()):
            with self.subTest(log=name, form=form):
                self.assert_same(name, export(records(fixture(name))))

    def test_each_export_has_its_clock_and_tells_containers_apart(self):
        rows = sorted(records(SHORT, "api-a") + records(g1_log([1, 2, 3]), "api-b"))
        for (form, export), step in itertools.product(EXPORTS.items(), (1, -1)):
            with self.subTest(form=form, step=step):
                report = self.report(stdin=export(rows[::step]))
                runs = sorted(report["runs"], key=lambda run: run["source"])
                self.assertEqual([run["pauses"]["total_ms"] for run in runs], [60, 6])
                self.assertIn("api-a", runs[0]["source"])
                self.assertEqual(report["start_time"][:23], "2026-05-01T10:00:00.000")

    def test_messages_of_several_lines(self):
        rows = multiline(records(fixture("jdk8-g1.log")))
        for form, step in itertools.product(("Splunk", "Loki", "Kibana CSV"), (1, -1)):
            with self.subTest(form=form, step=step):
                self.assert_same("jdk8-g1.log", EXPORTS[form](rows[::step]))

    def test_wrappers_inside_a_message(self):
        rows = records(fixture("jdk8-cms.log"))
        pieces = [(ms, pod, f"{iso(ms)} stdout {piece}") for ms, pod, line in rows
                  for piece in ("P " + line[:40], "F " + line[40:])]
        self.assert_same("jdk8-cms.log", EXPORTS["Loki"](pieces))

    def test_a_document_is_put_in_order_of_time_and_offset(self):
        hits = [{"_source": {**filebeat(*row), "log": {"offset": offset}}}
                for offset, row in enumerate(records(fixture("jdk11-serial.log")))]
        shards = hits[2::3] + hits[::3] + hits[1::3]
        self.assert_same("jdk11-serial.log", compact({"hits": {"hits": shards}}))

    def test_bare_messages(self):
        lines = fixture("jdk8-cms.log").decode().splitlines()
        column = table(["message"], lambda line: [line], quoting=csv.QUOTE_ALL)
        self.assert_same("jdk8-cms.log", json.dumps(lines, indent=1))
        self.assert_same("jdk8-cms.log", column([[line] for line in lines]))

    def test_tables_joined_with_cat_keep_their_own_columns(self):
        rows = records(fixture("jdk8-cms.log"))
        other = table(["logStreamName", "timestamp", "message"], lambda ms, pod, s: [pod, ms, s])
        self.assert_same("jdk8-cms.log", EXPORTS["CloudWatch CSV"](rows[:30]) + other(rows[30:]))

    def test_a_title_is_not_a_header(self):
        for title in (b"GC log\n", b"GC log, May\n", b"message\n"):
            self.assert_same("jdk8-g1-terse.log", title + fixture("jdk8-g1-terse.log"))

    def test_odd_text_from_the_application_spoils_no_document(self):
        text = compact(cloudwatch(records(SHORT + b"ODD\n"))).encode()
        for odd in (b"caf\xe9", b"\\ud83d", b"\\u0000", b'", "n": 18446744073709551615, "m": "'):
            self.assertEqual(self.report(stdin=text.replace(b"ODD", odd))["pauses"]["count"], 6)

    def test_an_applications_json_beside_bare_lines(self):
        for noise in ('{"message":"hi","host":"h","logger_name":"a"}', '{"n":[{"a":1}]}', '{"cut":',
                      '{\n "pretty": "a b"\n}', '{"message":"cut', '["a","b"]'):
            with self.subTest(noise):
                lines = fixture("jdk11-serial.log").decode().splitlines()
                self.assert_same("jdk11-serial.log", "".join(f"{noise}\n{s}\n" for s in lines))

    def test_a_cut_or_damaged_export_is_refused(self):
        rows = records(fixture("jdk11-cms-terse.log"))
        for form in ("CloudWatch", "Loki, pretty", "Google Cloud, pretty", "pages", "Kibana CSV"):
            text = EXPORTS[form](rows)
            for place in (text.index("Using"), text.rindex("Pause")):
                for damaged in (text[:place + 3], text[:place] + '"' + text[place:]):
                    with self.subTest(form=form, place=place):
                        self.refused("damaged", stdin=damaged)
        lines = EXPORTS["Vector"](rows).splitlines(keepends=True)
        self.refused("line 9: damaged JSON",
                     stdin="".join([*lines[:8], lines[8][:90] + "\n", *lines[9:]]))
        self.refused("row 3 has 4 fields", stdin=EXPORTS["tabs"](rows).replace("GC(0)", "\t"))

    def test_an_export_that_lacks_its_beginning_is_refused(self):
        for form in ("CloudWatch", "Loki", "CloudWatch, pretty"):
            rest = EXPORTS[form](records(SHORT))[30:].strip('"')
            self.refused("beginning is missing", stdin=rest)
        rows = EXPORTS["Kibana CSV"](records(SHORT)[1:]).partition("\n")[2]
        self.refused("header row", stdin=rows)

    def test_a_last_record_that_is_still_being_written_is_left_out(self):
        report = self.report(stdin=EXPORTS["Vector"](records(SHORT))[:-9])
        self.assertEqual((len(report["runs"]), report["pauses"]["count"]), (1, 5))

    def test_two_lines_newest_first(self):
        dated = [f"2026-05-01T10:00:0{i}.000+0000: {i}.000: [GC 900K->100K(6400K), 0.00{i}0 secs]\n"
                 for i in (5, 6)]
        for lines in (dated, [pause_line(5, 7), pause_line(6, 8)]):
            report = self.report(stdin=lines[1] + lines[0])
            self.assertEqual(report, self.report(stdin="".join(lines)))
        restart = self.rows("events", stdin=pause_line(5, 1) + pause_line(1, 0))
        self.assertEqual([row["gc_id"] for row in restart], [1, 0])

    def test_one_page_of_more_says_so(self):
        rows = records(SHORT)
        hits = elasticsearch(rows)
        hits["hits"]["total"]["value"] = 900
        first = compact({**cloudwatch(rows[:3]), "nextToken": "x"})
        for page in (first, compact(hits)):
            self.assertIn("more records match", self.gcsift(stdin=page).stderr)
            self.assertFalse(self.report(stdin=page)["input"]["complete"])
        self.write("pages/1.json", first)
        self.write("pages/2.json", compact(cloudwatch(rows[3:])))
        self.assertTrue(self.report(self.scratch / "pages")["input"]["complete"])
        for whole in (first + compact(cloudwatch(rows[3:])), compact(elasticsearch(rows))):
            self.assertEqual(self.gcsift(stdin=whole).stderr, "")
        for unfinished in ({**hits, "timed_out": True}, {**insights(rows), "status": "Running"}):
            self.refused("did not finish", stdin=compact(unfinished))

    def test_limits(self):
        block = gzip.compress(b'"a message",' * 100_000)
        self.refused("larger than the limit of 128", stdin=gzip.compress(b"[" * 2) + block * 115)
        self.refused("longer than the limit of 16", stdin=b'time,message\n1,"' + b"x" * 17_000_000)
        self.refused("damaged JSON", stdin='{"a":' + "[" * 5000 + '"GC(1) x"' + "]" * 5000 + "}")

    def test_json_lines_keep_their_line_numbers(self):
        rows = self.rows("events", stdin=EXPORTS["Vector"](records(SHORT)))
        self.assertEqual([row["line"] for row in rows], [2, 3, 4, 5, 6, 7])

    def test_json_lines_stream(self):
        for form in ("Vector", "OTLP batches"):
            text = EXPORTS[form](records(g1_log([5, 7]))).encode() + b"\n"
            # The earlier processes are still running, so each has files of its own.
            for source in (["-"], ["--follow", self.write(f"{form}/live", text)]):
                out = self.write(f"{form}/out{len(source)}", "")
                with self.subTest(form=form, source=source), open(out, "wb") as sink:
                    process = self.start(GCSIFT, "events", "--format", "ndjson", *source,
                                         stdin=subprocess.PIPE, stdout=sink)
                    if source == ["-"]:
                        process.stdin.write(text)
                        process.stdin.flush()
                    wait_for(lambda: out.read_text().count("\n") == 2)
                    self.assertIsNone(process.poll())

    def test_a_batch_does_not_wait_for_the_next(self):
        batch = EXPORTS["OTLP batches"](records(g1_log([5, 7]))).encode()
        for number, rest in enumerate((b"\n", b"\n" + batch[:99], b'\n{"resourceLogs":[]}\n')):
            out = self.write(f"out{number}", "")
            with self.subTest(rest), open(out, "wb") as sink:
                process = self.start(GCSIFT, "events", "--format", "ndjson", bufsize=0,
                                     stdin=subprocess.PIPE, stdout=sink)
                process.stdin.write(batch)
                # The rest has to come in a read of its own.
                wait_for(lambda: not any(fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4))))
                process.stdin.write(rest)
                wait_for(lambda: out.read_text().count("\n") == 2)

    def test_a_snapshot_cannot_be_followed(self):
        for content in (EXPORTS["Loki, pretty"](records(SHORT)), backward(SHORT)):
            self.refused("can be followed", "--follow", self.write("export", content))

    def test_a_saved_report_with_its_keys_in_any_order(self):
        items = list(self.report("jdk8-cms.log").items())
        for turn in range(0, len(items), 3):
            self.assert_same("jdk8-cms.log", json.dumps(dict(items[turn:] + items[:turn])))

    def test_a_stamp_in_front_hides_nothing(self):
        for name in (*CLEAN, "jdk17-parallel-undecorated.log"):
            lines = fixture(name).decode().splitlines()
            self.assert_same(name, "".join(f"{iso(BORN_MS)} {line}\n" for line in lines),
                             figures=("jvm", "runs.length", "pauses.total_ms", "heap"))


class NewestFirst(Comparing):
    def test_plain_text(self):
        for name in (*TIMED, "jdk17-parallel-undecorated.log"):
            with self.subTest(name):
                self.assert_same(name, backward(fixture(name)))

    def test_exports_whichever_way_they_leave_equal_times(self):
        forms = ("Elasticsearch", "Splunk", "Kibana CSV", "journalctl")
        for name, form in itertools.product(TIMED, forms):
            rows = records(fixture(name))
            for ties, ordered in (("reversed", rows[::-1]), ("kept", stably_descending(rows))):
                with self.subTest(log=name, form=form, ties=ties):
                    self.assert_same(name, EXPORTS[form](ordered))

    def test_times_in_whole_seconds(self):
        rows = [(ms // 1000 * 1000, *rest) for ms, *rest in records(fixture("jdk11-serial.log"))]
        for ordered in (rows[::-1], stably_descending(rows)):
            self.assert_same("jdk11-serial.log", EXPORTS["Vector"](ordered))

    def test_plain_records_that_keep_their_own_lines_in_order(self):
        events = multiline(records(fixture("jdk8-g1.log")))
        self.assert_same("jdk8-g1.log", "".join(text + "\n" for _, _, text in reversed(events)))

    def test_a_single_collection(self):
        log = fixture("jdk8-g1.log")
        start = log.index(b"2027")
        clean = self.write("clean", log[start:log.index(b"\n", log.index(b"[Times")) + 1])
        self.assert_same(clean, backward(clean.read_bytes()))

    def test_a_long_log_with_restarts(self):
        clean = self.write("clean", g1_log([3] * 30_000) + SHORT + g1_log([2] * 40))
        self.assert_same(clean, backward(clean.read_bytes()))

    def test_few_gc_lines_among_the_applications(self):
        rows = [(BORN_MS + 7000 + i, "api-1", "served " * 30) for i in range(6000)]
        self.assert_same(self.write("clean", SHORT),
                         EXPORTS["Vector"]((records(SHORT) + rows)[::-1]))

    def test_restarts_and_an_applications_falling_dates_are_not_that(self):
        restarts = "".join(pause_line(90 - 10 * run + i, i) for run in range(8) for i in range(3))
        listing = "".join(f"{iso(BORN_MS - i)} order\n" for i in range(200))
        for text in (restarts, listing + SHORT.decode()):
            lines = [row["line"] for row in self.rows("events", stdin=text)]
            self.assertEqual(lines, [n for n, s in enumerate(text.split("\n"), 1) if "GC(" in s])

    def test_a_pipe_too_slow_to_judge_is_refused(self):
        lines = backward(SHORT).splitlines(keepends=True)
        process = self.start(GCSIFT, "events", "--format", "ndjson", stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdin.write(lines[0])
        process.stdin.flush()
        self.assertIn(b"pause", process.stdout.readline())
        self.assertIn(b"newest first", process.communicate(b"".join(lines[1:]))[1])
        self.assertEqual(process.returncode, 2)


class Members(Comparing):
    def test_plain_text_and_compressed_members_in_any_order(self):
        log = fixture("jdk8-g1.log")
        parts = log[:9000], log[9000:9020], log[9020:20000], b"", log[20000:]
        for (name, pack), plain in itertools.product(PACKERS.items(), (0, 1)):
            with self.subTest(form=name, plain=plain):
                self.assert_same("jdk8-g1.log", b"".join(
                    part if i % 2 == plain else pack(part) for i, part in enumerate(parts)))
        packers = (*PACKERS.values(), bytes)
        self.assert_same("jdk8-g1.log", b"".join(pack(p) for pack, p in zip(packers, parts)))

    def test_a_magic_number_cut_by_a_read(self):
        for (name, pack), cut in itertools.product(PACKERS.items(), (1, 2, 5, 12)):
            with self.subTest(form=name, cut=cut):
                process = self.start(GCSIFT, "--json", stdin=subprocess.PIPE,
                                     stdout=subprocess.PIPE)
                packed = pack(SHORT[200:])
                process.stdin.write(SHORT[:200] + packed[:cut])
                process.stdin.flush()
                time.sleep(0.05)
                report = json.loads(process.communicate(packed[cut:])[0])
                self.assertEqual(report["pauses"]["total_ms"], 60)

    def test_damage_after_plain_text_or_a_member_is_refused(self):
        for name, pack in PACKERS.items():
            packed = pack(SHORT)
            self.refused(f"damaged {name}", stdin=SHORT + packed[:-5])
            self.refused(f"damaged {name}", stdin=packed + b"x" + packed[1:])

    def test_text_that_quotes_a_magic_number_stays_text(self):
        self.assert_same("jdk8-cms.log", b"b'BZh91AY&SY\\x01\\x02'\n" + fixture("jdk8-cms.log"))

    def test_a_binary_file_in_a_folder_is_not_searched(self):
        self.write("logs/gc.log", SHORT)
        self.write("logs/heap.hprof", b"JAVA PROFILE 1.0.2\0\0\0\0\x08\0\0\1" + b"\x1f\x8b\x08" * 9)
        self.assertIn("heap.hprof: skipped", self.gcsift(self.scratch / "logs").stderr)


LOOKALIKES = {
    "Elasticsearch": b"[2026-05-01T10:00:01,120][WARN ][o.e.m.j.JvmGcMonitorService] [n1] [gc][old]"
                     b"[91][4] duration [2.5s], collections [1]/[3s], total [2.5s]/[9s], memory "
                     b"[5gb]->[4gb]/[8gb], all_pools {[young] [700mb]->[10mb]/[865mb]}\n",
    "Cassandra": b"WARN  [Service Thread] 2026-05-01 10:00:01,120 GCInspector.java:282 - G1 Young "
                 b"Generation GC in 1250ms.  G1 Eden Space: 4000000 -> 0; G1 Old Gen: 10 -> 20\n",
    "Hadoop": b"2026-05-01 10:00:01,120 INFO util.JvmPauseMonitor: Detected pause in JVM or host "
              b"machine (eg GC): pause of approximately 1500ms\n"
              b"GC pool 'ParNew' had collection(s): count=1 time=1700ms\n",
    "jstat": b"  S0     S1     E      O      M     CCS    YGC     YGCT    FGC    FGCT     GCT\n"
             b"  0.00  97.02  70.31  66.80  95.52  89.14      7    0.300     0    0.000    0.300\n",
    "hsperfdata": b"\xca\xfe\xc0\xc0\1\2\0\1" + bytes(24) + b"java.vm.name\0"
                  + fixture("jdk8-cms.log").splitlines()[0] + b"\0",
    "OpenJ9": b'<gc-end id="7" type="scavenge" contextid="4" durationms="10.000" '
              b'timestamp="2026-05-01T10:00:01.010">\n',
}


class Lookalikes(Comparing):
    def test_each_is_refused_by_name_and_skipped_in_a_folder(self):
        self.write("logs/gc.log", SHORT)
        for name, text in LOOKALIKES.items():
            with self.subTest(name):
                self.refused(name, stdin=text)
                self.refused(name, self.write("logs/other", text))
                self.assertRegex(self.gcsift(self.scratch / "logs").stderr, f"skipped: .*{name}")

    def test_their_lines_do_not_disturb_a_real_log(self):
        names = "Elasticsearch", "Cassandra", "Hadoop", "jstat"
        for name, log in itertools.product(names, CLEAN):
            with self.subTest(name=name, log=log):
                noise = LOOKALIKES[name]
                self.assert_same(log, noise + fixture(log).replace(b"\n", b"\n" + noise))

    def test_a_flag_comes_with_the_jdks_that_take_it(self):
        for text in (LOOKALIKES["jstat"], LOOKALIKES["Hadoop"], b"some text\n"):
            self.refused("-Xlog:gc*:file=gc.log from JDK 9 on", stdin=text)
