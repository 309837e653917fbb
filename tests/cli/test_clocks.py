"""Suspends, changes of the clocks, and dates that name no zone."""
import datetime
import json
import unittest
from pathlib import Path

from harness import Case, fixture, g1_log, pause_line
from test_figures import openj9_block

needs_zones = unittest.skipUnless(Path("/usr/share/zoneinfo/Europe").exists(), "needs tzdata")


def unified(*times, interval=600):
    return "".join(f"[{time}]" + pause_line(interval * (i + 1), i) for i, time in enumerate(times))


def legacy(*times, interval=600):
    return "".join(f"{time}: {interval * (i + 1)}.000: [GC 9K->1K(30K), 0.0040000 secs]\n"
                   for i, time in enumerate(times))


def on(day, zone, *times):
    return [f"2026-{day}T{time}:00.000{zone}" for time in times]


AUTUMN = (on("10-25", "+0200", "01:50", "02:00", "02:10", "02:20", "02:30", "02:40", "02:50") +
          on("10-25", "+0100", "02:00", "02:10", "02:20", "02:30", "02:40", "02:50", "03:00",
             "03:10"))


class Changes(Case):
    def count(self, log, *window):
        return self.report(*window, stdin=log)["pauses"]["count"]

    def test_windows_beside_a_suspend(self):
        for form in (unified, legacy):
            log = form(*on("05-01", "+0000", "06:30", "06:40", "06:50", "15:00", "15:10"))
            self.assertEqual(self.count(log, "--until", "2026-05-01T10:00"), 3)
            self.assertEqual(self.count(log, "--since", "2026-05-01T10:00"), 2)
            for time in ("06:50", "15:00"):
                report = self.report("--around", time, stdin=log)
                self.assertEqual((report["pauses"]["count"], report["incident"]["was_it_the_jvm"]),
                                 (1, "no"))
            self.refused("less 8", "--around", "12:00", stdin=log)

    def test_a_repeated_time_needs_its_offset(self):
        log = unified(*AUTUMN)
        for time in ("2026-10-25T02:00", "2026-10-25T02:59:59", "02:35"):
            self.refused("offset", "--since", time, stdin=log)
        for time, count in (("01:55", 14), ("03:00:01", 1), ("02:35+0200", 10), ("02:35+0100", 4)):
            self.assertEqual(self.count(log, "--since", f"2026-10-25T{time}"), count, time)

    def test_the_last_pause_before_a_change_keeps_its_zone(self):
        text = self.gcsift("events", "--format", "text", stdin=unified(*AUTUMN)).stdout
        self.assertEqual(text.count("2026-10-25 02:49:59.996"), 2)

    def test_a_restart_in_the_repeated_hour(self):
        log = unified(*AUTUMN[:7], interval=1) + unified(*AUTUMN[8:], interval=1)
        self.refused("offset", "--since", "2026-10-25T02:35", stdin=log)

    def test_a_skipped_time(self):
        log = unified(*on("03-29", "+0100", "01:40", "01:50"),
                      *on("03-29", "+0200", "03:00", "03:10"))
        self.refused("went forward", "--since", "2026-03-29T02:30", stdin=log)
        self.assertEqual(self.count(log, "--since", "2026-03-29T03:05"), 1)

    def test_times_that_do_not_exist(self):
        log = unified(*AUTUMN)
        for time in ("2026-10-25T01:55:60", "01:55:99", "2026-02-30", "01:55+0275", "01:55+1900"):
            self.refused("is not a time", "--since", time, stdin=log)
        self.assertEqual(self.count(log, "--since", "01:55:59"), 14)


class Zones(Case):
    LOG = "openj9-gencon.xml"

    def test_a_date_without_a_zone_is_kept_without_one(self):
        report = self.report(self.LOG)
        self.assertEqual(report["start_time"], "2026-05-01T10:00:00.000")
        times = [report["worst_pauses"][0]["time"], self.rows("events", self.LOG)[0]["time"],
                 self.rows("timeline", self.LOG)[0]["time"],
                 self.report(stdin=json.dumps(report))["start_time"]]
        self.assertEqual({len(time) for time in times}, {len(report["start_time"])})
        self.assertNotIn("Z", self.gcsift("events", "--format", "csv", self.LOG).stdout)

    def test_absolute_time_asks_for_the_zone(self):
        for args in (("--since", "2026-05-01T10:00:02Z"), ("--since", "10:00:02Z"),
                     ("events", "--since", "10m"), ("timeline", "--format", "openmetrics")):
            self.refused("--zone", *args, self.LOG)
        local = self.report("--since", "10:00:02", self.LOG)["pauses"]
        for since in ("10:00:02", "2026-05-01T10:00:02", "08:00:02Z", "2026-05-01T08:00:02Z"):
            report = self.report("--zone", "+0200", "--since", since, self.LOG)
            self.assertEqual(report["pauses"], local)

    @needs_zones
    def test_each_way_to_write_a_zone(self):
        for zone, hour in (("UTC", "10:00"), ("+02", "08:00"), ("-05:30", "15:30"),
                           ("Europe/Berlin", "08:00"), ("local", "01:00")):
            report = self.report("--zone", zone, self.LOG, env={"TZ": "Asia/Tokyo"})
            self.assertEqual(report["start_time"], f"2026-05-01T{hour}:00.000Z")
        for zone in ("Europe/Berlim", "Europe", "+25", "2", ""):
            self.refused("is not a zone", "--zone", zone, self.LOG)

    @needs_zones
    def test_a_named_zone_follows_the_clocks_back(self):
        block = openj9_block(0, "scavenge", 9, 9)
        log = "".join(block.replace("2026-05-01T10:00:00.000", time[:-5]) for time in AUTUMN)
        report = self.report("--zone", "Europe/Berlin", stdin=log)
        self.assertEqual((len(report["runs"]), round(report["duration_s"])), (1, 8400))

    def test_a_logs_own_zone_holds(self):
        self.assertEqual(self.report("--zone", "+0900", "jdk8-cms.log")["start_time"],
                         self.report("jdk8-cms.log")["start_time"])

    def test_syslog(self):
        day = datetime.date.today() - datetime.timedelta(days=3)
        log = "".join(f"{day:%b %e} 10:00:0{i} host java[7]: {line}"
                      for i, line in enumerate(g1_log([4, 4]).decode().splitlines(True)))
        self.assertEqual(self.report(stdin=log)["start_time"], f"{day}T10:00:00.000")
        self.assertEqual(self.report("--zone", "+0200", stdin=log)["start_time"],
                         f"{day}T08:00:00.000Z")

    def test_saved_pieces_keep_their_zone(self):
        log = fixture(self.LOG)
        middle = log.index(b"<gc-end", len(log) // 2)
        saved = "".join(self.gcsift("--json", "--zone", "+0200", stdin=piece).stdout
                        for piece in (log[:middle], log[middle:]))
        joined, whole = self.report(stdin=saved), self.report("--zone", "+0200", self.LOG)
        for key in ("pauses", "start_time", "end_time", "duration_s"):
            self.assertEqual(joined[key], whole[key])

    def test_dates_with_and_without_a_zone_give_no_common_start(self):
        report = self.report(self.LOG, "jdk8-cms.log")
        self.assertIsNone(report["start_time"])
        self.assertIn("--zone", " ".join(report["notes"]))
