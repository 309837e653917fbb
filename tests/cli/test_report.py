"""What the text report says first, and what the HTML page holds. tests/peers drives the page."""
import json
import random
import re

from harness import FIXTURES, Case, g1_log, pause_line
from made_logs import clocks_going_back, header, pause, pauses


def stops_of(page):
    """Each run's rows of pauses. A row has its length second, and its count thirteenth."""
    return [json.loads(data)["stops"][0]["rows"]
            for data in re.findall(r'<script type="application/json">(.*?)</script>', page)]


class Text(Case):
    def test_the_first_screen_has_the_verdict_the_reasons_and_the_advice(self):
        for log in ("jdk21-g1-oom.log", "jdk8-cms.log", "jdk11-serial.log", "jdk17-zgc-terse.log"):
            screen = "\n".join(self.gcsift(log).stdout.splitlines()[:24])
            self.assertRegex(screen, r"(?s)\n(Critical|Needs attention): .*\nStopped for .*  Try: ")

    def test_a_file_is_named_once(self):
        self.assertEqual(self.gcsift("--details", "jdk8-cms.log").stdout.count("jdk8-cms.log"), 1)

    def test_a_place_in_a_rotated_set_names_its_file(self):
        self.write("gc.log.0", header() + pauses(5))
        self.write("gc.log", pause(60, 5, 30) + pauses(3, first=6))
        self.assertIn("at +59.970s, gc.log:2\n", self.gcsift(self.scratch).stdout)

    def test_a_window_without_any_work_is_put_in_words(self):
        for ms, words in ((999, "; worst second 0.100%;"),
                          (1000, "; paused for all of the worst second;"),
                          (26_000, "; paused for all of the worst 10 seconds;")):
            text = self.gcsift(stdin=header() + pause(100, 0, ms)).stdout
            self.assertIn(words, " ".join(text.split()))

    def test_concurrent_collectors_lead_with_the_time_held(self):
        self.assertRegex(self.gcsift("jdk25-zgc.log").stdout.splitlines()[3], "^Threads held ")
        self.assertIn("Threads were held for 412 ms", self.gcsift("jdk17-zgc-terse.log").stdout)

    def test_no_allocation_is_not_0_bytes(self):
        log = "".join(pause_line(100 + i, i, sizes="50M->50M(256M)") for i in (7, 8))
        self.assertNotIn(" 0 B", self.gcsift(stdin=log).stdout)


class Clocks(Case):
    def test_episodes_are_dated_as_their_events_are(self):
        set_forward = clocks_going_back().replace("+0100", "+0200").replace("T03", "T05")
        for log in (clocks_going_back(), set_forward):
            worst = max(self.rows("events", stdin=log), key=lambda event: event["duration_ms"])
            saved = self.gcsift("--json", stdin=log).stdout
            for report in (json.loads(saved), self.report(stdin=saved)):
                self.assertEqual(report["findings"][0]["episodes"][0]["start_time"], worst["time"])

    def test_a_step_of_over_a_second_is_a_change_of_the_clock(self):
        for step, second in (("1.000", "00.000"), ("1.001", "01.001")):
            log = ("[2026-05-01T10:00:00.000Z]" + pause_line(10, 0)
                   + f"[2026-05-01T10:01:0{step}Z]" + pause_line(70, 1)
                   + f"[2026-05-01T10:02:0{step}Z]" + pause_line(130, 2, 3000))
            episode = self.report(stdin=log)["findings"][0]["episodes"][0]
            self.assertEqual(episode["end_time"], f"2026-05-01T10:02:{second}Z")


class Page(Case):
    def page(self, *args, **options):
        page = self.gcsift("--format", "html", *args, **options).stdout
        self.assertLessEqual(len(page.encode()), 2_000_000)
        return page

    def test_charts_need_no_script_and_nothing_is_fetched(self):
        page = self.page("jdk8-cms.log")
        self.assertEqual(re.findall(r'<svg [^>]*aria-label="(\w+)', page)[:5],
                         ["Pauses", "Time", "Heap", "Throughput", "Allocation"])
        self.assertFalse(re.search(r'\bsrc=|href="[^#]|url\(|@import', page))

    def test_pauses_stand_singly_up_to_the_limit(self):
        for count, rows in ((4096, 4096), (4097, 4001)):
            self.assertEqual(len(stops_of(self.page(stdin=g1_log([2] * count)))[0]), rows)

    def test_each_slice_has_its_longest_pause_however_the_log_is_read(self):
        chance = random.Random(1)
        log = self.write("gc.log", g1_log([chance.uniform(1, 9) for _ in range(60_000)], 0.02))
        page = self.page("--threads", 4, log)
        self.assertEqual(page, self.page("--threads", 1, log))
        slices = {}
        for event in self.rows("events", log):
            slices.setdefault(round(event["uptime_s"] * 1e6) // 512_000, []).append(
                round(event["duration_ms"] * 1e6))
        self.assertEqual([(row[1], row[12]) for row in stops_of(page)[0]],
                         [(max(lengths), len(lengths)) for lengths in slices.values()])

    def test_a_fleet_shares_the_budget(self):
        for number in range(40):
            self.write(f"{number}.log", g1_log([1 + number] * 1500))
        runs = stops_of(self.page(self.scratch))
        self.assertEqual([sum(row[12] for row in rows) for rows in runs], [1500] * 40)

    def test_runs_that_do_not_fit_are_counted(self):
        for number in range(2000):
            self.write(f"{number}.log", g1_log([2 + number / 100] * 3))
        page = self.page(self.scratch)
        left_out = int(re.search(r"no room for the (\d+) runs", page)[1])
        self.assertEqual(len(stops_of(page)) + left_out, 2000)

    def test_findings_are_those_of_the_text(self):
        for log in [*FIXTURES.glob("*.log"), *FIXTURES.glob("findings/*.log")]:
            page = self.page(log).replace("&#39;", "'")
            for finding in self.report(log)["findings"]:
                self.assertIn(finding["message"], page, log)
