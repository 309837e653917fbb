"""--since, --until, --skip, and the incident view."""
import datetime

from harness import Case, g1_log, pause_line

START = datetime.datetime(2026, 5, 1, 2, 0)


def dated_log(durations, interval=60, start=START):
    """A pause ends at each interval, in a zone two hours ahead of UTC."""
    lines = g1_log(durations, interval).decode().splitlines(keepends=True)
    times = (start + datetime.timedelta(seconds=i * interval or 0.004) for i in range(len(lines)))
    return "".join(f"[{time.isoformat(timespec='milliseconds')}+0200]{line}"
                   for time, line in zip(times, lines))


class Windows(Case):
    def test_each_way_to_write_a_time(self):
        for since in ("2026-05-01T02:30:30", "2026-05-01 02:30:30 +0200", "2026-05-01T00:30:30Z",
                      "02:30:30", "2:30:30", "00:30:30Z", "+1830s", "+30m30s"):
            with self.subTest(since):
                report = self.report("--since", since, stdin=dated_log([4] * 60))
                self.assertEqual((report["pauses"]["count"], report["duration_s"]), (30, 1770))
                self.assertEqual(report["start_time"], "2026-05-01T00:30:30.000Z")

    def test_a_time_before_now(self):
        now = datetime.datetime.now(datetime.timezone(datetime.timedelta(hours=2)))
        start = now.replace(tzinfo=None) - datetime.timedelta(minutes=60)
        report = self.report("--since", "9m30s", stdin=dated_log([4] * 60, start=start))
        self.assertEqual(report["pauses"]["count"], 10)

    def test_since_and_until_share_out_every_pause(self):
        parts = [self.report(option, "+1.7s", "jdk8-cms.log") for option in ("--since", "--until")]
        self.assertEqual(sum(part["pauses"]["count"] for part in parts),
                         self.report("jdk8-cms.log")["pauses"]["count"])

    def test_skip_leaves_out_each_runs_warm_up(self):
        report = self.report("--skip", "1.5s", stdin=g1_log([500, 2, 3]) + g1_log([600, 4, 5]))
        self.assertEqual((report["pauses"]["max_ms"], report["duration_s"]), (5, 3))
        self.assertEqual(report["window"]["skip_s"], 1.5)

    def test_a_window_outside_the_log_prints_its_span(self):
        self.refused("covers 2026-05-01 02:00:00.000 +0200 to 2026-05-01 03:00:00.000 +0200",
                     "--around", "09:00", stdin=dated_log([4] * 60))
        self.refused("no dates", "--since", "02:00", stdin=g1_log([4, 4]))

    def test_a_time_of_day_passed_twice_names_the_dates(self):
        self.refused("2026-05-01 02:47:00.000 +0200 and 2026-05-02 02:47", "--around", "02:47",
                     stdin=dated_log([4] * 30, interval=3600))
        autumn = "".join(f"[2026-10-25T{time}]" + pause_line(1 + 1200 * i, i) for i, time in
                         enumerate(("01:50:00.000+0200", "02:10:00.000+0200", "02:30:00.000+0200",
                                    "02:50:00.000+0200", "02:10:00.000+0100", "02:30:00.000+0100")))
        self.refused("more than once", "--since", "02:20", stdin=autumn)
        self.assertEqual(self.report("--since", "01:55", stdin=autumn)["pauses"]["count"], 5)


class Incident(Case):
    def answer(self, log, time="02:30:10"):
        return self.report("--around", time, stdin=log)["incident"]

    def test_yes_against_the_usual_level(self):
        answer = self.answer(dated_log([4] * 29 + [2500] + [4] * 30))
        self.assertEqual(answer["was_it_the_jvm"], "yes")
        self.assertIn("59 pauses, median 4.00 ms", answer["usual_level"])

    def test_yes_for_a_pause_that_spans_the_whole_window(self):
        log = dated_log([4, 200_000, 4], interval=600)
        self.assertEqual(self.answer(log, "02:18:30")["was_it_the_jvm"], "yes")

    def test_no_when_the_long_pause_is_elsewhere(self):
        self.assertEqual(self.answer(dated_log([2500] + [4] * 59))["was_it_the_jvm"], "no")

    def test_cannot_tell_only_where_lines_are_missing(self):
        for gc_id, answer in ((29, "cannot-tell"), (5, "no")):
            log = "".join(line for line in dated_log([4] * 60).splitlines(keepends=True)
                          if f"GC({gc_id})" not in line)
            self.assertEqual(self.answer(log)["was_it_the_jvm"], answer)

    def test_cannot_tell_names_the_flag(self):
        answer = self.report("--around", "+1s", "jdk17-zgc-terse.log")["incident"]
        self.assertEqual(answer["was_it_the_jvm"], "cannot-tell")
        self.assertIn("-Xlog:gc*", answer["explanation"])

    def test_each_part_of_a_stop_is_counted_once(self):
        log = (pause_line(9, 1, 100) + '[9.000s][info][safepoint] Safepoint '
               '"G1CollectForAllocation", Time since last: 1 ns, Reaching safepoint: 2000000000 ns'
               ', At safepoint: 105000000 ns, Total: 2105000000 ns\n')
        report = self.report("--around", "+8s", "--width", "4s", stdin=log)
        parts = ("worst_pauses", "worst_times_to_safepoint", "worst_safepoints_outside_pauses")
        self.assertEqual([report[part][0]["duration_ms"] for part in parts], [100, 2000, 5])
        self.assertIn("reach a safepoint", report["incident"]["explanation"])
