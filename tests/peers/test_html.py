"""The HTML report in headless Chromium, against the figures that `events` gives."""
import collections
import datetime
import json
import os
import random
import re
import subprocess
from pathlib import Path

from browser import Browser
from harness import FIXTURES, GCSIFT, Case, g1_log, needs, pause_line
from made_logs import FULL, clocks_going_back, header, line, safepoint

MARKUP = "<img src=x onerror=document.title='hit'>\"'&amp;</script>"
PAUSES = '[data-chart="pause"] svg'
UNITS = {"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1e3, "B": 1, "KiB": 2**10, "MiB": 2**20}


def quantities(text):
    """In milliseconds and bytes."""
    return [float(number) * UNITS[unit]
            for number, unit in re.findall(r"([\d.]+) (ns|us|ms|s|B|KiB|MiB)\b", text)]


@needs("chromium")
class Html(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])

    def open(self, *args, **options):
        self.browser.open(self.write("page.html", self.gcsift("--format", "html", *args).stdout),
                          **options)

    def events(self, log, kind="pause"):
        rows = self.rows("events", "--type", kind, log)
        return [collections.defaultdict(lambda: None, row) for row in rows]

    def tip(self):
        return "".join(self.browser.each(".tip"))

    def hover(self, chart, across):
        self.browser.mouse("mouseMoved", self.browser.point(f'[data-chart="{chart}"] svg', across))
        return self.tip()

    def scale(self, chart="pause"):
        return self.browser.each(f'[data-chart="{chart}"] .scale span')

    def range(self):
        return self.browser.each(".range")[0]

    def assert_close(self, shown, true):
        self.assertEqual(len(shown), len(true))
        for one, other in zip(shown, true):
            self.assertAlmostEqual(one, other, delta=other * 0.0051)

    def assert_reads(self, event):
        lines = self.tip().splitlines()
        self.assertIn(f"{Path(event['file']).name}:{event['line']}", lines)
        self.assert_close(quantities(lines[0]), [event["duration_ms"]])
        self.assertIn(f"{event['kind'] or ''} {event['type']}", lines[0])
        if not event["time"]:
            self.assertAlmostEqual(float(lines[1].split("s")[0]), event["uptime_s"], delta=0.00051)
        else:
            self.assertEqual(datetime.datetime.strptime(lines[1], "%Y-%m-%d %H:%M:%S.%f %z"),
                             datetime.datetime.fromisoformat(event["time"]))
        self.assertEqual(lines[2], f"{event['name']} ({event['cause'] or event['thread']})"
                         .removesuffix(" (None)"))
        self.assertIn(f"Reason: {event['reason']},", lines[3])
        if event["heap_after_bytes"]:
            self.assert_close(quantities(re.search("Heap: .*", self.tip())[0]),
                              [event["heap_before_bytes"], event["heap_after_bytes"]])

    def test_markup_in_a_cause_a_thread_and_a_file_name_stays_text(self):
        log = self.write("<svg onload=alert(1)>.log",
                         pause_line(1, 0, 900, f"Pause Young ({MARKUP})") + pause_line(2, 1)
                         + "[3.000s][info][gc] Allocation Stall (</td><script>1</script>) 9ms\n")
        self.open(log)
        for text in (MARKUP, "</td><script>1</script>", log.name):
            self.assertIn(text, self.browser.each("body")[0])
        self.assertIn(MARKUP, self.hover("pause", 0.1))
        self.assertEqual(self.browser.value("document.querySelectorAll('img, [onload]').length"), 0)

    def test_it_opens_with_the_main_finding_and_the_reasons(self):
        report = self.report("jdk21-g1-oom.log")
        self.open("jdk21-g1-oom.log", height=600)
        self.assertIn(report["findings"][0]["message"], self.browser.each(".answer .finding")[0])
        self.assertIn("heap-full", self.browser.each(".answer .reasons tr")[0])
        self.assertLess(self.browser.each(".answer", "it.getBoundingClientRect().bottom")[0], 600)

    def test_the_keyboard_reaches_every_pause(self):
        for log in ("jdk21-g1.log", "jdk8-cms.log"):
            self.open(log)
            for _ in range(40):
                if not self.browser.each(".plots:focus"):
                    self.browser.press("Tab")
            self.browser.press("+", "+")
            for number, event in enumerate(self.events(log)):
                self.browser.press("ArrowRight" if number else "Home")
                self.assert_reads(event)

    def test_keys_zoom_move_and_find_the_longest(self):
        log = self.write("gc.log", g1_log([2] * 30 + [9] + [2] * 49))
        self.open(log)
        self.browser.value("document.querySelector('.plots').focus()")
        self.browser.press("+")
        self.assertEqual(self.range(), "+20s to +1m00s")
        self.browser.press("ArrowLeft", shift=True)
        self.assertEqual(self.range(), "+0s to +40s")
        self.browser.press("l")
        self.assert_reads(self.events(log)[30])
        self.browser.press("0")
        self.assertEqual((self.range(), self.tip()), ("+0s to +1m20s", ""))

    def test_a_pause_has_its_phases(self):
        self.open("jdk21-g1.log")
        self.browser.click('[aria-label="Longest stop in view"]')
        self.assertIn("Phase: Evacuate Collection Set, 11.8 ms", self.tip())

    def test_a_log_that_ends_on_its_worst_pause(self):
        last = pause_line(2026.5, 2000, 26e3, FULL)
        log = self.write("gc.log", g1_log([3] * 2000) + last.encode())
        self.open(log)
        self.hover("pause", 0.999)
        self.assert_reads(self.events(log)[-1])

    def test_an_outlier_makes_the_scale_logarithmic_until_it_is_out_of_view(self):
        for longest, labels in ((40, ["40 ms", "20 ms", "0"]), (41, ["100 ms", "10 ms", "1 ms"])):
            for scripts in (False, True):
                self.open(self.write("gc.log", g1_log([4] * 20 + [longest])), scripts=scripts)
                self.assertEqual(self.browser.each("figure:first-of-type .scale span")[:3], labels)
        self.browser.drag(self.browser.point(PAUSES, 0.1), self.browser.point(PAUSES, 0.5))
        self.assertEqual(self.scale(), ["4 ms", "2 ms", "0"])

    def test_zoom_reaches_single_pauses_and_a_drag_may_end_outside(self):
        chance = random.Random(1)
        log = self.write("gc.log", g1_log([chance.uniform(1, 9) for _ in range(4000)]))
        self.open(log)
        for _ in range(2):
            self.browser.drag(self.browser.point(PAUSES, 0.95), {"x": 1099, "y": 5})
        self.assertRegex(self.range(), r"\+1h06m30\.\ds to \+1h06m39\.9s")
        last = self.events(log)[-1]
        self.hover("pause", 0.999)
        self.assert_reads(last)
        stems = self.browser.each(PAUSES + " .young", "it.getAttribute('d')")[0]
        self.assertEqual(stems.count("M"), 10)

    def test_a_mark_that_stands_for_many_gives_the_command_that_lists_them(self):
        chance = random.Random(2)
        lines = g1_log([chance.uniform(1, 9) for _ in range(30_000)], 0.02).decode()
        dated = re.sub(r"(?m)^\[([\d.]+)s\]", lambda stamp: "[2026-05-01T10:%02d:%06.3f+0200]"
                       % divmod(float(stamp[1]), 60), lines)
        path = {"PATH": f"{Path(GCSIFT).parent}:{os.environ['PATH']}"}
        pods = "".join(f"[pod/{pod}/app] {text}" for text in lines.splitlines(True) for pod in "ab")
        for text in (lines, dated, pods):
            self.open(self.write("it's a.log", text))
            self.assertIn("for 30000 pauses", self.browser.each(".note")[0])
            for across in (0.3, 0.8):
                tip = self.hover("pause", across)
                rows = subprocess.check_output(tip.splitlines()[-1], shell=True, text=True,
                                               env=os.environ | path).splitlines()
                durations = ([json.loads(row)["duration_ms"] for row in rows] if text is pods
                             else [quantities(row)[0] for row in rows[1:]])
                self.assertIn(f"The longest of {len(durations)} here", tip)
                self.assert_close(quantities(tip)[:1], [max(durations)])

    def test_stalls_are_drawn_where_they_start(self):
        log = self.write("gc.log", header("The Z Garbage Collector")
                         + line(5, "GC(0) Pause Mark Start 0.010ms")
                         + line(6, "Allocation Stall (main) 4000.000ms")
                         + line(10, "GC(0) Pause Mark End 0.010ms"))
        for scripts in (False, True):
            self.open(log, scripts=scripts)
            self.assertRegex(self.browser.each(".stems.held", "it.getAttribute('d')")[0], "^M2000 ")
        self.hover("stall", 0.3)
        self.assert_reads(self.events(log, "stall")[0])

    def test_a_safepoint_is_drawn_if_it_adds_a_millisecond(self):
        for held, charts in ((0.89, 0), (0.9, 1)):
            self.open(self.write("gc.log", header() + safepoint(2, "ThreadDump", 0.1, held)))
            self.assertEqual(len(self.browser.each('[data-chart="safepoint"]')), charts)
        self.assertIn("1.00 ms at a safepoint", self.hover("safepoint", 0.5))

    def test_throughput_and_reasons_are_those_of_the_events_in_the_step(self):
        chance = random.Random(3)
        log = self.write("gc.log", g1_log([chance.uniform(1, 60) for _ in range(100)], 0.1))
        events = self.events(log)
        self.open(log)
        for chart in ("throughput", "reasons"):
            width = quantities(self.browser.each(f'[data-chart="{chart}"] b')[0])[0] / 1000
            for step in (3, 11):
                begin, end = step * width, (step + 1) * width
                tip = self.hover(chart, (begin + width / 2) / 10)
                self.assertRegex(tip, r"\n\+[\d.]+s to \+[\d.]+s$")
                if chart == "reasons":
                    self.assert_close(quantities(tip)[:1], [sum(
                        one["duration_ms"] for one in events if begin <= one["uptime_s"] < end)])
                    continue
                paused = sum(max(0, min(end, one["uptime_s"] + one["duration_ms"] / 1000)
                                 - max(begin, one["uptime_s"])) for one in events)
                self.assertAlmostEqual(float(re.match(r"Throughput ([\d.]+)%", tip)[1]),
                                       100 - 100 * paused / width, delta=0.06)

    def test_charts_and_tables_agree_after_a_change_of_clocks(self):
        log = self.write("gc.log", clocks_going_back())
        for scripts in (False, True):
            self.open(log, scripts=scripts)
            ticks = self.browser.each(".ticks", "[...it.children].map(tick => tick.innerText)")[0]
            self.assertEqual((ticks[0], ticks[-1]), ("02:00", "03:00"))
            self.assertEqual(ticks.count("02:00"), 2)
        self.browser.click('[aria-label="Longest stop in view"]')
        self.assert_reads(max(self.events(log), key=lambda event: event["duration_ms"]))
        self.assertIn(self.tip().splitlines()[1], "".join(self.browser.each(".table")))

    def test_axes_have_round_labels(self):
        log = self.write("gc.log", "".join(
            pause_line(60 * i, i, sizes="60000M->100M(62000M)") for i in range(1, 1200)))
        for scripts, ticks in ((False, ["+6h", "+12h"]), (True, ["+3h", "+6h"])):
            self.open(log, scripts=scripts)
            self.assertEqual(self.browser.each(".ticks span")[:2], ticks)
            for label in self.browser.each(".timeline .scale span"):
                self.assertRegex(label, r"^(0|[1-9]\d*(\.\d*[1-9])?( \S+|%))$")

    def test_a_finding_leads_to_its_episodes(self):
        finding = self.report("jdk21-g1-oom.log")["findings"][0]
        self.open("jdk21-g1-oom.log")
        whole = self.range()
        self.browser.click(".answer .links a")
        self.assertIn(f":{finding['worst']['line']}", self.tip())
        self.open("jdk21-g1-oom.log")
        self.browser.click(".answer .links a:last-child")
        begin, end = self.range().split(" to ")
        episode = finding["episodes"][-1]
        self.assertTrue(whole[:12] < begin < episode["start_time"][11:23] < end)
        self.assertEqual(len(self.browser.each(".episode")), 1)

    def test_a_leak_has_its_trend(self):
        for scripts in (False, True):
            self.open("jdk21-shenandoah.log", scripts=scripts)
            path = self.browser.each("path.trend", "it.getAttribute('d')")[0]
            left, low, right, high = map(int, re.findall(r"\d+", path))
            self.assertTrue(left < right and low > high, path)

    def test_every_jvm_of_a_fleet_opens_from_a_table_that_sorts(self):
        for number in range(1, 25):
            self.write(f"fleet/{number}.log", g1_log([number] * (40 - number)))
        self.open(self.scratch / "fleet")
        self.assertEqual(self.browser.each(".fleet td:nth-child(4)")[:2], ["24.0 ms", "23.0 ms"])
        self.browser.click(".fleet th:nth-child(7) button")
        self.assertEqual(self.browser.each(".fleet td:nth-child(7)")[:2], ["39", "38"])
        for number in range(1, 25):
            link = f".fleet tr:nth-child({number}) a"
            self.browser.each(link, "it.scrollIntoView({block: 'center'})")
            self.browser.click(link)
            self.assertEqual(len(self.browser.each(".run")), 1)
            self.assertIn(f"\n{number}.log:", self.hover("pause", 0.5))

    def test_a_saved_report_claims_no_more_than_it_holds(self):
        log = self.write("gc.log", g1_log([2] * 1000 + [50] + [2] * 999))
        self.open(self.write("saved.json", self.gcsift("--json", log).stdout))
        self.hover("pause", 0.5)
        self.assert_reads(self.events(log)[1000])
        self.assertRegex(self.hover("pause", 0.8), r"\n\+\S+ to \+\S+\nThe longest of 1[67] here")

    def test_a_phone(self):
        log = self.write("a-rather-long-name-for-a-gc.log", g1_log([2] * 30 + [900] + [2] * 49))
        for inputs in ([FIXTURES / "jdk8-cms.log", log], [log]):
            self.open(*inputs, width=360, phone=True)
            self.assertEqual(self.browser.value("document.documentElement.scrollWidth"), 360)
        self.browser.touch(self.browser.point(PAUSES, 30.5 / 80))
        self.assert_reads(self.events(log)[30])
        box = self.browser.each(".tip", "it.getBoundingClientRect().toJSON()")[0]
        self.assertTrue(0 <= box["left"] < box["right"] <= 360)
        self.browser.touch(*(self.browser.point(PAUSES, share) for share in (0.51, 0.6, 0.76)))
        self.assertRegex(self.range(), r"\+4[01]s to \+1m0[01]s")

    def test_print_keeps_the_charts_and_drops_the_controls(self):
        self.open("jdk8-cms.log", width=680)
        charts = self.browser.each("figure b")
        self.browser.click(PAUSES)
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        self.assertEqual(self.browser.each("figure b"), charts)
        self.assertEqual(self.browser.each("button, .tip, .hint"), [])
        self.assertFalse(any(self.browser.each("html, .table", "it.scrollWidth > it.clientWidth")))
        self.assertTrue(self.browser.capture("Page.printToPDF").startswith(b"%PDF"))
