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

    def test_a_selection_from_a_legacy_g1_log_is_not_whole(self):
        log = "".join(f"{n}.000: [GC remark, 0.0010000 secs]\n" for n in (1, 2))
        self.assertFalse(self.report(stdin=log)["input"]["complete"])

    def test_full_collections_picked_from_a_legacy_log(self):
        def complete(count, young=100, old=1900, cause="Ergonomics"):
            line = (f".000: [Full GC ({cause}) [PSYoungGen: {young}K->0K(1000K)] [ParOldGen: "
                    f"{old}K->1000K(2000K)] {young + old}K->1000K(3000K), 0.0100000 secs]\n")
            log = "".join(f"{n + 1}{line}" for n in range(count))
            return self.report(stdin=log)["input"]["complete"]
        self.assertFalse(complete(3))
        self.assertFalse(complete(3, young=499))
        self.assertTrue(complete(2))
        self.assertTrue(complete(3, young=500))
        self.assertTrue(complete(3, old=1000))
        self.assertTrue(complete(3, cause="System.gc()"))

    def test_full_collections_picked_from_a_legacy_g1_log(self):
        for before, complete in ((60, True), (61, False)):
            log = "CommandLine flags: -XX:+UseG1GC\n" + "".join(
                f"{n}.000: [Full GC (Allocation Failure)  {before}M->50M(100M), 0.1000000 secs]\n"
                for n in (1, 2, 3))
            self.assertEqual(self.report(stdin=log)["input"]["complete"], complete)

    def test_two_generations_may_give_one_pause_twice_but_not_three_times(self):
        lines = [f"[{n}.000s][info][gc,phases] GC({n}) Pause Mark End 0.010ms\n" for n in (1, 2, 3)]
        self.assertTrue(self.report(stdin="".join(lines[:2]))["input"]["complete"])
        self.assertFalse(self.report(stdin="".join(lines))["input"]["complete"])


class FirstStamp(Case):
    PLAIN = "{0:.3f}: [GC 9K->1K(30K), 0.0040000 secs]\n"
    INNER = PLAIN.replace("[GC", "[GC {0:.3f}: [DefNew: 9K->1K(10K), 0.0030000 secs]")
    DATED = "2026-05-01T10:00:{1:02}.000+0000: " + PLAIN

    def span(self, form, uptimes, cut_at=""):
        log = "".join(form.format(at, int(at - uptimes[0])) for at in uptimes)
        report = self.report(stdin=log[log.index(cut_at):])
        self.assertEqual((report["pauses"]["count"], len(report["runs"])), (len(uptimes), 1))
        return round(report["duration_s"])

    def test_an_uptime_that_lost_digits_does_not_stretch_the_span(self):
        for form, count in ((self.PLAIN, 5), (self.INNER, 3), (self.DATED, 3)):
            uptimes = [1234.567 + 2 * n for n in range(count)]
            for cut_at in ("234.567", "34.567", "4.567"):
                self.assertEqual(self.span(form, uptimes, cut_at), 2 * (count - 2), (form, cut_at))
            self.assertEqual(self.span(form, uptimes, "1234.567"), 2 * (count - 1))

    def test_a_leading_zero_gives_it_away(self):
        self.assertEqual(self.span(self.PLAIN, [1034.5, 1036.5, 1038.5], "034.5"), 2)

    def test_a_real_silence_stands(self):
        for uptimes, span in (([1, 21, 23, 25, 27], 26), ([1, 22, 24, 26, 28], 6),
                              ([10, 118, 120, 122, 124], 6), ([10, 119, 121, 123, 125], 115),
                              ([1, 22, 24, 26], 25)):
            self.assertEqual(self.span(self.PLAIN, uptimes), span, uptimes)
