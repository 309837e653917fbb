"""A damaged pause line is read, or is a loss: never nothing. The mutations are seeded."""
import os
import random
import re
import textwrap
from pathlib import Path

from harness import FIXTURES, Case, fixture, g1_log, pause_line

LOGS = ("jdk7-parnew.log", "jdk8-cms.log", "jdk8-g1.log", "jdk8-g1-terse.log", "jdk8-parallel.log",
        "jdk11-serial.log", "jdk11-cms-terse.log", "jdk21-g1.log", "jdk21-shenandoah.log",
        "jdk25-zgc.log", "openj9-gencon.xml")
# For a longer search: more tries of each mutation, and a folder of further logs.
TRIES = int(os.environ.get("MUTATIONS", 12))
MORE_LOGS = os.environ.get("MUTATED_LOGS")
# Less than this leaves no sign that there was a line.
LEAST_KEPT = re.compile(r"(\[\d[^\]]*\])+|\[(GC|Full)|.*?\d: \[|\s*<\S* ")
TITLE = re.compile(r"Pause( \w+)+|(?<=\[)(Full )?GC( \w+)?|exclusive-end")


def cut_short(line, chance):
    least = LEAST_KEPT.match(line)
    return line[:chance.randint(least.end() if least else 1, len(line.rstrip()))]


def cut(line, chance):
    return cut_short(line, chance) + "\n"


def glued(line, chance):
    return chance.choice((line.rstrip("\n"), cut_short(line, chance)))


def wrapped(line, chance):
    return textwrap.fill(line, chance.randint(60, 100), break_long_words=False) + "\n"


def marked_up(line, chance):
    form = chance.choice(("**{}**", "*{}*", "`{}`", "<b>{}</b>", "_{}_", "<u>{}</u>", "=={}=="))
    title = TITLE.search(line)
    if title and chance.random() < 0.7:
        return line[:title.start()] + form.format(title[0]) + line[title.end():]
    return form.format(line.rstrip()) + "\n"


def duplicated(line, chance):
    return line * chance.randint(2, 3)


MUTATIONS = (cut, glued, wrapped, marked_up, duplicated)


def pauses_of(report):
    return report["pauses"] and (report["pauses"]["count"], report["pauses"]["total_ms"])


def admits_loss(report):
    return not report["input"]["complete"] or any(
        "unfinished" in run["state"]["incidents"] for run in report["runs"])


class Mutations(Case):
    def mutate(self, path):
        lines = path.read_text().splitlines(keepends=True)
        whole = self.report(path)
        places = [row["line"] - 1 for row in self.rows("events", "--type", "pause", path)]
        places += [i for i, line in enumerate(lines) if "<exclusive-end" in line]
        # The ends of the input may be torn, and are not held to this.
        places = sorted(places)[2:-1] if not admits_loss(whole) else []
        chance = random.Random(path.name)
        for mutation in MUTATIONS * TRIES if places else ():
            place = chance.choice(places)
            line = mutation(lines[place], chance)
            with self.subTest(log=path.name, place=place + 1, line=line):
                report = self.report(stdin="".join([*lines[:place], line, *lines[place + 1:]]))
                if not admits_loss(report):
                    self.assertEqual(pauses_of(report), pauses_of(whole))
        return len(places)

    def test_no_mutation_of_a_pause_line_goes_unnoticed(self):
        for name in LOGS:
            self.assertTrue(self.mutate(FIXTURES / name), name)
        for path in sorted(Path(MORE_LOGS).glob("*.log")) if MORE_LOGS else ():
            self.mutate(path)


class Damage(Case):
    def test_common_markup_is_read(self):
        for name in ("jdk8-parallel.log", "jdk21-g1.log"):
            log = fixture(name).decode()
            for form in ("**{}**", "`{}`", "<b>{}</b>"):
                marked = TITLE.sub(lambda title: form.format(title[0]), log).replace("->", "-&gt;")
                report = self.report(stdin=marked)
                self.assertEqual(pauses_of(report), pauses_of(self.report(name)))
                self.assertTrue(report["input"]["complete"])

    def test_an_applications_odd_lines_are_no_loss(self):
        noise = (b"[1, 2,\n[2026-05-01 10:00:00] [main\n[info] \nGC\n** Pause **\n"
                 b"[1.000s][info][os] \n")
        log = g1_log([4, 4]) + noise + pause_line(3, 2).encode()
        self.assertTrue(self.report(stdin=log)["input"]["complete"])

    def test_a_full_collection_counts_without_its_outer_pause(self):
        log = ("[0.020s][info][gc] Using Serial\n" +
               pause_line(11, 1, 9775, "Pause Full (Allocation Failure)"))
        self.assertEqual(self.report(stdin=log)["pauses"]["full"]["max_ms"], 9775)
        self.gcsift("check", "--require", "pauses.max<1s", stdin=log, status=1)
        self.gcsift("check", "--require", "pauses.max<1m", stdin=log, status=3)

    def test_a_selection_of_lines_is_not_whole(self):
        for name, word in (("jdk21-g1-oom.log", "Remark"), ("jdk11-cms-terse.log", "Remark"),
                           ("jdk8-cms.log", "Initial Mark"),
                           ("jdk25-zgc.log", "Pause Mark End"), ("jdk11-serial.log", "Pause Full"),
                           ("jdk21-shenandoah.log", "Pause Final Mark")):
            lines = [line for line in fixture(name).decode().splitlines(True) if word in line]
            with self.subTest(name):
                self.assertFalse(self.report(stdin="".join(lines))["input"]["complete"])

    def test_parallels_sizes_show_a_pause_that_grep_left_out(self):
        def collection(number, has_pause):
            return (f"[{number + 1}.000s][info][gc,heap] GC({number}) PSYoungGen: 900K->0K(999K)\n"
                    + pause_line(number + 1, number) * has_pause)
        for missing, is_whole in ((None, True), (3, False), (7, False)):
            log = "".join(collection(number, number != missing) for number in range(9))
            self.assertEqual(self.report(stdin=log)["input"]["complete"], is_whole)

    def test_a_pause_without_its_sizes_makes_the_allocation_an_estimate(self):
        log = "".join(f"{at}.000: [GC {sizes}, 0.0100000 secs]\n" for at in range(1, 9)
                      for sizes in ["" if at == 4 else "11264K->1024K(99000K)"])
        self.assertEqual(self.report(stdin=log)["allocation"]["quality"], "estimate")

    def test_one_remark_by_itself_is_not_a_whole_log(self):
        remark = re.search(rb".*Remark.*\n", fixture("jdk8-cms.log"))[0]
        self.gcsift("check", "--require", "pauses.max<1s", stdin=remark, status=3)

    def test_a_cut_number_is_no_part_of_the_next_uptime(self):
        lines = [f"{at}.000: [GC (Allocation Failure)  57840K->900K(99000K), 0.0100000 secs]\n"
                 for at in range(1, 9)]
        for kept in range(1, 6):
            cut_line = lines[4][:lines[4].index("57840") + kept]
            report = self.report(stdin="".join([*lines[:4], cut_line, *lines[5:]]))
            self.assertEqual((len(report["runs"]), report["duration_s"]), (1, 7.01))
            self.assertFalse(report["input"]["complete"])

    def test_sizes_and_stalls_that_wrapping_tears_are_losses(self):
        for name, whole, torn in (("jdk8-parallel.log", b"[PSYoungGen", b"[PSYou\nngGen"),
                                  ("jdk8-g1.log", b" Heap: ", b"\nHeap: ")):
            log = fixture(name).replace(whole, torn)
            self.assertFalse(self.report(stdin=log)["input"]["complete"], name)
        stall = ("[0.004s][info][gc] Using The Z Garbage Collector\n"
                 "[1.000s][info][gc,phases] GC(0) Pause Mark Start 0.010ms\n"
                 "[1.100s][{}][gc] Allocation Stall (main)\n")
        self.assertEqual([self.report(stdin=stall.format(level))["input"]["complete"]
                          for level in ("info", "debug")], [False, True])

    def test_a_size_that_is_folded_between_its_digits_is_a_loss(self):
        for fold in ("\n", "=\n"):
            log = f"1.000: [GC 57{fold}840K->900K(99000K), 0.0100000 secs]\n"
            report = self.report(stdin=log)
            self.assertEqual((report["pauses"]["count"], report["input"]["complete"]), (1, False))

    def test_a_wrapped_or_quoted_banner_is_still_the_jvms_start(self):
        terse = g1_log([4] * 5).replace(b"[info][gc]", b"")
        legacy = fixture("jdk8-parallel.log")
        for log, changed in ((terse, re.sub(rb"(?m)^\[", b"> [", terse)),
                             (legacy, legacy.replace(b" JRE (", b" JRE\n(", 1))):
            self.assertEqual(self.report(stdin=changed)["duration_s"],
                             self.report(stdin=log)["duration_s"])

    def test_a_selection_from_a_legacy_g1_log_is_not_whole(self):
        log = "".join(f"{n}.000: [GC remark, 0.0010000 secs]\n" for n in (1, 2))
        self.assertFalse(self.report(stdin=log)["input"]["complete"])

    def test_full_collections_picked_from_a_legacy_log(self):
        def complete(young=100, old=1900, left=1000, cause="Ergonomics", before=""):
            line = (f".000: [Full GC ({cause}) [PSYoungGen: {young}K->0K(1000K)] [ParOldGen: {old}K"
                    f"->{left}K(2000K)] {young + old}K->{left}K(3000K), 0.0100000 secs]\n")
            return self.report(stdin=f"{before}1{line}2{line}")["input"]["complete"]
        self.assertFalse(complete())
        self.assertFalse(complete(cause="System.gc()"))
        self.assertFalse(complete(young=1000))
        self.assertFalse(complete(young=499, left=1800))
        # A JVM that thrashes, one that idles, and one that allocates very large arrays.
        self.assertTrue(complete(young=1000, left=1800))
        self.assertTrue(complete(old=1000, cause="System.gc()"))
        self.assertTrue(complete(before="0.500: [GC (Allocation Failure)  900K->90K(3000K), "
                                        "0.0010000 secs]\n"))

    def test_full_collections_picked_from_a_log_without_details(self):
        def report(left, cause="Allocation Failure"):
            line = f".000: [Full GC ({cause})  2900K->{left}K(3000K), 0.0100000 secs]\n"
            picked = self.write("picked.log", f"1{line}2{line}")
            return self.gcsift(picked, "jdk8-serial.log").stdout
        self.assertIn("imply young", " ".join(report(1000).split()))
        self.assertNotIn("imply", report(1900))
        self.assertNotIn("imply", report(1000, "System.gc()"))
