"""An event counts once, and for its own JVM, however the lines were collected."""
import itertools
import json
import random
import re
from datetime import datetime, timedelta

from harness import YOUNG, Case, fixture, g1_log, pause_line
from test_pieces import LEGACY, UNIFIED, figures

KEYS = ("pauses", "safepoints", "duration_s", "throughput_pct", "allocation", "cycles")


def date(seconds):
    return (datetime(2026, 5, 1) + timedelta(milliseconds=round(seconds * 1000))).isoformat(
        timespec="milliseconds") + "+0000"


def life(birth, count, seed, form="unified", dated=True, step=0.5, start=0.0, banner=True):
    """One JVM's lines, each with the time at which it was written."""
    chance = random.Random(seed)
    lines, uptime = [], start
    if form == "unified" and banner:
        stamp = f"[{date(birth + 0.004)}]" if dated else ""
        lines.append((birth, f"{stamp}[0.004s][info][gc] Using G1\n"))
    for i in range(count):
        uptime = round(uptime + step * chance.uniform(0.6, 1.4), 3)
        ms = chance.uniform(2, 9)
        if form == "unified":
            line = (f"[{date(birth + uptime)}]" if dated else "") + pause_line(uptime, i, ms)
        else:
            line = (f"{date(birth + uptime)}: " if dated else "") + (
                f"{uptime:.3f}: [GC (Allocation Failure)  9000K->1000K(64000K), "
                f"{ms / 1000:.7f} secs]\n")
        lines.append((birth + uptime, line))
    return lines


def text(*lives):
    return "".join(line for _, line in sorted(sum(lives, []), key=lambda pair: pair[0]))


class Identity(Case):
    def main_figures(self, *args, **options):
        report = self.report(*args, **options)
        return {"runs": len(report["runs"]), "complete": report["input"]["complete"],
                **{key: figures(report[key]) for key in KEYS}}

    def files(self, *contents):
        return [self.write(f"{name}.txt", content) for name, content in zip("abcd", contents)]


class Repeats(Identity):
    def for_logs(self, check, names=UNIFIED + LEGACY):
        for name in names:
            lines = fixture(name).splitlines(keepends=True)
            starts = [i for i, line in enumerate(lines) if line[:1] in b"[0123456789G"]
            whole = self.main_figures(name)
            for seed in range(2):
                chance = random.Random(seed)
                cuts = (starts[int(len(starts) * chance.uniform(low, low + 0.1))]
                        for low in (0.3, 0.7))
                with self.subTest(log=name, seed=seed):
                    self.assertEqual(check(lines, *cuts), whole)

    def test_every_line_twice(self):
        self.for_logs(lambda lines, *_: self.main_figures(
            stdin=b"".join(line * 2 for line in lines)))

    def test_a_longer_copy_after_a_shorter(self):
        self.for_logs(lambda lines, _, end: self.main_figures(stdin=b"".join(lines[:end] + lines)),
                      UNIFIED + LEGACY + ("jdk17-parallel-undecorated.log", "jdk17-zgc-terse.log"))

    def test_overlapping_pieces_in_a_pipe(self):
        self.for_logs(lambda lines, start, end: self.main_figures(
            stdin=b"".join(lines[:end] + lines[start:])))

    def test_overlapping_pieces_in_a_pipe_newest_first(self):
        self.for_logs(lambda lines, start, end: self.main_figures(
            stdin=b"".join(lines[start:] + lines[:end])), ("jdk8-serial.log", "jdk21-g1.log"))

    def test_overlapping_files_of_which_the_first_ends_within_a_line(self):
        self.for_logs(lambda lines, start, end: self.main_figures(*self.files(
            b"".join(lines[start:]), b"".join(lines[:end]) + lines[end][:50])))

    def test_overlapping_files_in_two_folders(self):
        for dated in (True, False):
            lines = text(life(0, 60, 1, dated=dated)).splitlines(True)
            paths = [self.write("mon/gc.log", "".join(lines[:40])),
                     self.write("tue/gc.log", "".join(lines[25:]))]
            self.assertEqual(self.main_figures(*paths), self.main_figures(stdin="".join(lines)))

    def test_a_piece_that_fills_a_hole_is_kept(self):
        lines = text(life(0, 90, 1)).splitlines(True)
        self.assertEqual(self.main_figures(stdin="".join(lines[:30] + lines[60:] + lines[20:70])),
                         self.main_figures(stdin="".join(lines)))

    def test_a_long_overlap_beyond_the_latest_lines_with_any_threads(self):
        lines = text(life(0, 30_000, 1, dated=False)).splitlines(True)
        whole = self.main_figures(stdin="".join(lines))
        for again in (lines[5_001:], lines):
            log = self.write("gc.log", "".join(lines[:20_000] + again))
            for threads in (1, 4):
                self.assertEqual(self.main_figures("--threads", threads, log), whole)

    def test_rows_are_written_once(self):
        lines = text(life(0, 40, 1)).splitlines(True)
        rows = self.rows("events", stdin="".join(lines[:30] + lines[10:]))
        self.assertEqual([(row["run"], row["gc_id"]) for row in rows], [(1, i) for i in range(40)])

    def test_runs_that_agree_on_two_pauses_are_two_and_on_three_are_one(self):
        first = g1_log([2, 3, 4, 5, 6, 7, 8, 9, 10, 11])
        for second, count in (([2, 3, *range(20, 28)], 20), ([2, 3, 4, 5], 10)):
            self.assertEqual(self.report(stdin=first + g1_log(second))["pauses"]["count"], count)

    def test_a_run_that_ends_like_the_last_keeps_a_pause_of_its_own(self):
        report = self.report(stdin=g1_log([2, 3, 4]) + g1_log([900, 3, 4]))
        self.assertEqual([run["pauses"]["max_ms"] for run in report["runs"]], [4, 900])

    def test_a_pause_of_its_own_before_a_repeat_is_a_loss(self):
        report = self.report(stdin=g1_log([2, 3, 4, 5, 6]) + g1_log([900, 3, 4, 5, 6]))
        self.assertFalse(report["input"]["complete"])

    def test_stalls_at_the_head_of_a_short_repeat_are_a_loss(self):
        batch = ("[1.001s][info][gc] Allocation Stall (a) 9.000ms\n"
                 "[1.002s][info][gc] Allocation Stall (b) 8.000ms\n"
                 "[1.003s][info][gc,phases] GC(0) Concurrent Relocate 5.116ms\n")
        log = "[1.000s][info][gc,phases] GC(0) Pause Relocate Start 0.410ms\n" + batch
        self.assertEqual([self.report(stdin=text)["input"]["complete"]
                          for text in (log, log + batch)], [True, False])

    def test_a_short_repeat_without_stamps_counts_once_unless_the_heap_is_steady(self):
        def log(growth):
            return [f"[GC (Allocation Failure)  {9000 + growth * i}K->{1000 + growth * i}K"
                    f"(64000K), 0.00{2000 + i}0 secs]\n"
                    "Total time for which application threads were "
                    f"stopped: 0.00{2100 + i}0 seconds\n" for i in range(30)]
        for again in (1, 2):
            lines = log(8)
            self.assertEqual(self.main_figures(stdin="".join(lines[:20] + lines[20 - again:])),
                             self.main_figures(stdin="".join(lines)))
        lines = log(0)
        self.assertEqual(self.report(stdin="".join(lines[:20] + lines[19:]))["pauses"]["count"], 31)

    def test_a_repeat_without_stamps_may_lend_its_sizes_to_the_record_that_it_cuts(self):
        lines = [line for i in range(12) for line in (
            f"[GC pause (G1 Evacuation Pause) (young), 0.00{2000 + 7 * i}0 secs]\n",
            f"   [Eden: 36.0M(36.0M)->0.0B(36.0M) Survivors: 4096.0K->4096.0K Heap: {50 + i}.0M"
            f"(99.0M)->{14 + i}.0M(99.0M)]\n")]
        self.assertEqual(self.report(stdin="".join(lines[:17] + lines[15:]))["pauses"]["count"], 12)

    def test_openj9_pieces_newest_first_keep_the_pauses_before_their_overlap(self):
        lines = fixture("openj9-gencon.xml").splitlines(keepends=True)
        self.assertEqual(self.report(stdin=b"".join(lines[39:] + lines[:81]))["pauses"],
                         self.report("openj9-gencon.xml")["pauses"])

    def test_the_same_pauses_on_another_day_are_another_run(self):
        report = self.report(stdin=text(life(0, 20, 1), life(86400, 20, 1)))
        self.assertEqual([run["pauses"]["count"] for run in report["runs"]], [20, 20])

    def test_jdk_8_may_write_a_line_twice_only_within_a_millisecond(self):
        for seconds, count in (("0.0009000", 7), ("0.0011000", 6)):
            line = f"9.000: [GC (Allocation Failure)  9000K->1000K(64000K), {seconds} secs]\n"
            stop = ("9.500: Total time for which application threads were stopped: "
                    f"{seconds} seconds\n")
            log = text(life(0, 5, 1, "legacy", False))
            self.assertEqual(self.report(stdin=log + line * 2)["pauses"]["count"], count)
            self.assertEqual(self.report(stdin=log + stop * 2)["safepoints"]["count"], count - 5)

    def test_a_brief_remark_or_cleanup_cannot_follow_itself(self):
        log = fixture("jdk8-g1.log").decode()
        for text_of in (log, re.sub(r"\S+\+0000: ", "", log), re.sub(r"\S+\+0000: \S+ ", "", log)):
            lines, whole = text_of.splitlines(keepends=True), self.report(stdin=text_of)
            # With stamps, the line may also come again along with its [Times] line.
            lengths = (1, 2) if "1.386: " in text_of else (1,)
            for at, length, copies in itertools.product((418, 421), lengths, (1, 2, 3)):
                self.assertRegex(lines[at], r"\[GC (remark|cleanup) .* 0\.000\d+ secs]$")
                with self.subTest(line=lines[at], length=length, copies=copies):
                    again = lines[at:at + length] * copies
                    report = self.report(stdin="".join(lines[:at] + again + lines[at:]))
                    self.assertEqual(report["pauses"], whole["pauses"])
                    self.assertTrue(report["input"]["complete"])

    def test_a_repeat_that_begins_inside_another_record_is_a_loss(self):
        lines = fixture("jdk8-g1.log").splitlines(keepends=True)
        edens = [i for i, line in enumerate(lines) if b"[Eden:" in line]
        report = self.report(stdin=b"".join(lines[:edens[9]] + lines[edens[3]:]))
        self.assertEqual(report["pauses"]["count"], self.report("jdk8-g1.log")["pauses"]["count"])
        self.assertFalse(report["input"]["complete"])

    def test_saved_reports_that_overlap_are_refused_by_name(self):
        for dated in (True, False):
            for count, start, end in ((60, 25, 40), (8000, 3000, 3600)):
                lines = text(life(0, count, 1, dated=dated)).splitlines(True)
                a, b, c = self.files(*(self.gcsift("--json", stdin="".join(part)).stdout
                                       for part in (lines[:end], lines[start:], lines[end:])))
                self.refused(f"{a} and {b} overlap", a, b)
                self.assertEqual(self.report(a, c)["pauses"]["count"], count)

    def test_saved_reports_without_a_clock_overlap_in_their_shorter_pauses(self):
        chance = random.Random(1)
        seconds = [chance.uniform(0.002, 0.009) + 0.1 * (i < 15 or i > 75) for i in range(90)]
        lines = [f"[GC (Allocation Failure)  {9000 + i}K->{1000 + i}K(64000K), {s:.7f} secs]\n"
                 for i, s in enumerate(seconds)]
        early, late, rest = (
            self.write(f"{i}.json", self.gcsift("--json", stdin="".join(part)).stdout)
            for i, part in enumerate((lines[:60], lines[30:], lines[60:])))
        self.refused("overlap", early, late)
        self.assertEqual(self.report(early, rest)["pauses"]["count"], 90)

    def test_saved_reports_of_jvms_born_together_are_added_up(self):
        saved = self.files(*(self.gcsift("--json", stdin=text(life(0, 30, seed))).stdout
                             for seed in (1, 2)))
        self.assertEqual(self.report(*saved)["pauses"]["count"], 60)


class SharedStream(Identity):
    def assert_separated(self, *lives):
        apart = self.main_figures(*self.files(*map(text, lives)))
        self.assertEqual(apart["runs"], len(lives))
        self.assertEqual(self.main_figures(stdin=text(*lives)), apart)

    def test_jvms_are_told_apart_by_birth(self):
        for form in ("unified", "legacy"):
            for births in ((0, 5), (0, 0.1), (0, 0.006), (0, 3, 7.5)):
                with self.subTest(form=form, births=births):
                    self.assert_separated(*(life(birth, 60, seed, form)
                                            for seed, birth in enumerate(births)))

    def test_logs_that_begin_midway(self):
        self.assert_separated(life(-900, 60, 1, "legacy", start=900),
                              life(-5000, 60, 2, "legacy", start=5000))

    def test_a_quiet_jvm_beside_a_busy_one_with_any_threads(self):
        lives = life(0, 12, 1, step=40), life(45, 20_000, 2, step=0.03)
        log = self.write("both.log", text(*lives))
        for threads in (1, 4):
            runs = self.report("--threads", threads, log)["runs"]
            self.assertEqual([run["pauses"]["count"] for run in runs], [12, 20_000])

    def test_jdk_8s_header_goes_to_the_jvm_that_is_new(self):
        header = "".join(fixture("jdk8-serial.log").decode().splitlines(True)[:3])
        self.assert_separated([(0, header), *life(0, 40, 1, "legacy")],
                              [(6, header), *life(6, 10, 2, "legacy", step=2)])

    def test_a_small_step_back_of_the_only_clock_is_no_restart(self):
        log = "".join(f"[{date(1 + n / 100 - 0.08 * (n >= 20))}][info][gc] GC({n}) {YOUNG} "
                      f"9M->1M(99M) {1 + n / 100:.3f}ms\n" for n in range(40))
        self.assertEqual([run["pauses"]["count"] for run in self.report(stdin=log)["runs"]], [40])

    def test_a_change_of_clock_or_a_late_date_is_no_second_jvm(self):
        chance = random.Random(1)
        shifts = {"set back": lambda i: -3.0 * (i > 100), "late once": lambda i: 0.05 * (i == 9),
                  "coarse ticks": lambda i: chance.randrange(16) / 1000}
        for name, shift in shifts.items():
            log = "".join(f"{date(1 + i / 5 + shift(i))}: {1 + i / 5:.3f}: [GC (Allocation Failure)"
                          f"  9000K->1000K(64000K), 0.00{20000 + i} secs]\n" for i in range(200))
            with self.subTest(name):
                report = self.main_figures(stdin=log)
                self.assertEqual((report["runs"], report["complete"]), (1, True))

    def test_without_dates_there_is_no_span_and_the_remedy_is_named(self):
        for form, remedy in (("unified", "pid"), ("legacy", "-XX:+PrintGCDateStamps")):
            log = text(life(0, 60, 1, form, False), life(4, 60, 2, form, False))
            saved = self.gcsift("--json", stdin=log).stdout
            for report in (json.loads(saved), self.report(stdin=saved)):
                self.assertEqual((len(report["runs"]), report["pauses"]["count"]), (1, 120))
                self.assertEqual((report["duration_s"], report["throughput_pct"],
                                  report["input"]["complete"]), (None, None, False))
            words = " ".join(self.gcsift(stdin=log).stdout.split())
            self.assertIn("interleaved", words)
            self.assertIn(remedy, words)
            self.gcsift("check", "--require", "throughput>1%", stdin=log, status=3)

    def test_jvms_born_together_show_by_their_ids_or_by_pausing_at_once(self):
        twin = [(at + 0.0001, line.replace("9000K", "9001K")) for at, line in life(0, 40, 1, "x")]
        for lives in ((life(0, 40, 1), life(0, 40, 2)), (life(0, 40, 1, "x"), twin)):
            self.assertIsNone(self.report(stdin=text(*lives))["duration_s"])

    def test_restarts_and_shuffled_pieces_are_not_interleaving(self):
        restarts = "".join(text(life(0, 4, seed, "legacy", False)) for seed in range(50))
        self.assertEqual(self.report(stdin=restarts)["pauses"]["count"], 200)
        self.assertNotIn("interleaved", self.gcsift(stdin=restarts).stdout)
        lines = text(life(0, 400, 1, dated=False)).splitlines(True)
        pieces = ["".join(lines[i:i + 20]) for i in range(0, 401, 20)]
        random.Random(1).shuffle(pieces)
        self.assertEqual(self.main_figures(stdin="".join(pieces)),
                         self.main_figures(stdin="".join(lines)))


def outputs(birth=0, seed=1, count=60):
    """A JVM's lines, as (uptime, tags, message)."""
    chance = random.Random(seed)
    lines = [(0.004, "gc", "Using G1")]
    for i in range(count):
        end, ms = i + chance.uniform(0.5, 0.9), chance.uniform(2, 9)
        lines += [(end - ms / 1000, "gc,start", f"GC({i}) {YOUNG}"),
                  (end, "gc,phases", f"GC({i})   Evacuate Collection Set: {ms - 1:.1f}ms"),
                  (end, "gc", f"GC({i}) {YOUNG} 50M->10M(256M) {ms:.3f}ms"),
                  (end, "gc,cpu", f"GC({i}) User=0.01s Sys=0.00s Real=0.01s"),
                  (end, "safepoint",
                   'Safepoint "G1CollectForAllocation", Time since last: 9 ns, Reaching '
                   f"safepoint: 9 ns, At safepoint: {ms * 1e6 + 90_000:.0f} ns, "
                   f"Total: {ms * 1e6 + 90_009:.0f} ns")]

    def output(wanted, dated=True, uptime=True, part=slice(None)):
        return "".join((f"[{date(birth + at)}]" if dated else "") + f"[{at:.3f}s]" * uptime
                       + f"[info][{tags}] {message}\n"
                       for at, tags, message in lines[part] if wanted(tags))
    return output


def everything(tags):
    return True


def gc_all(tags):
    return tags != "safepoint"


def gc_only(tags):
    return tags == "gc"


def safepoints(tags):
    return tags == "safepoint"


class Outputs(Identity):
    def test_they_give_what_one_output_with_all_their_lines_would(self):
        output = outputs()
        whole = self.main_figures(stdin=output(everything))
        wrapped = "".join(json.dumps({"log": line, "stream": "stdout"}) + "\n"
                          for line in output(gc_only, False).splitlines(True))
        for name, contents in {
            "file and stdout": (output(gc_only, False), output(everything)),
            "docker's stdout": (wrapped, output(everything)),
            "safepoints apart": (output(safepoints), output(gc_all)),
            "undated": (output(safepoints, False), output(gc_all, False)),
            "three": (output(safepoints), output(gc_only, False), output(gc_all)),
            "by date": (output(safepoints, uptime=False), output(gc_all)),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.main_figures(*self.files(*contents)), whole)

    def test_stdout_supplies_what_rotation_has_deleted(self):
        output = outputs()
        self.write("logs/gc.log.0", output(gc_all, part=slice(101, 201)))
        self.write("logs/gc.log", output(gc_all, part=slice(201, None)))
        self.write("logs/stdout.log", output(gc_only, False))
        report = self.main_figures(self.scratch / "logs")
        self.assertEqual((report["runs"], report["pauses"]["count"]), (1, 60))

    def test_time_with_safepoints_alone_is_left_out(self):
        output, part = outputs(), slice(101, 201)
        self.assertEqual(
            self.main_figures(*self.files(output(safepoints), output(gc_all, part=part))),
            self.main_figures(stdin=output(everything, part=part)))

    def test_two_jvms_born_together_keep_their_own_safepoints(self):
        one, other = outputs(seed=1), outputs(seed=2, count=40)
        runs = self.report(*self.files(one(gc_all), other(gc_all), other(safepoints),
                                       one(safepoints)))["runs"]
        self.assertEqual(sorted((run["pauses"]["count"], run["safepoints"]["count"])
                                for run in runs), [(40, 40), (60, 60)])

    def test_uptimes_that_are_rounded_and_cut_short_never_count_double(self):
        chance = random.Random(1)
        log = g1_log([chance.uniform(1, 9) for _ in range(30)]).decode()
        millis = re.sub(r"\[(\d+)\.(\d+)s]",
                        lambda at: f"[{int(at[1] + at[2]) - chance.randrange(2)}ms]", log)
        self.refused("overlap", self.write("a.log", log), self.write("b.log", millis))

    def test_outputs_that_cannot_be_merged_are_refused(self):
        output = outputs()
        self.refused("overlap", *self.files(output(gc_all, uptime=False), output(gc_only, False)))
        for second in (output(safepoints), output(everything)):
            self.refused("as a file of its own", stdin=output(gc_all) + second)


class Limit(Identity):
    def test_only_runs_with_collections_in_the_window_count(self):
        def log(count):
            return "".join(f"[pod/p{i}/a] [{date(i + 1)}]" + pause_line(1, 0) for i in range(count))
        self.refused("limit of 20000 runs", stdin=log(20_001))
        window = ("--since", date(100.5), "--until", date(110.5))
        self.assertEqual(self.report(*window, stdin=log(20_001))["pauses"]["count"], 10)
        idle = "".join(f"[{date(i)}][0.004s][info][gc] Using G1\n" for i in range(20_001))
        self.assertIn("20002 runs", self.gcsift(stdin=idle + log(1)).stdout)

    def test_idle_jvms_have_a_wider_limit(self):
        idle = "".join(f"[{date(i)}][0.004s][info][gc] Using G1\n" for i in range(100_001))
        self.refused("limit of 100000 JVMs", "--threads", 1, stdin=idle)
