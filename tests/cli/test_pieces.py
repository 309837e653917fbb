"""However a log is cut, its pieces give every figure of the whole. The cuts are seeded."""
import json
import random

from harness import FIXTURES, Case, fixture

UNIFIED = ("jdk11-serial.log", "jdk11-cms-terse.log", "jdk21-g1.log", "jdk21-g1-oom.log",
           "jdk21-shenandoah.log", "jdk25-zgc.log")
LEGACY = ("jdk7-parallel-perm.log", "jdk8-serial.log", "jdk8-parallel.log", "jdk8-cms.log",
          "jdk8-g1.log", "jdk8-g1-terse.log")
# Where each event stands, and how many files there were, do change.
PLACES = {"file", "line", "files", "lines", "state"}


def figures(value):
    if isinstance(value, dict):
        return {key: figures(inner) for key, inner in value.items() if key not in PLACES}
    return [figures(inner) for inner in value] if isinstance(value, list) else value


def cut(log, chance, count, after=b""):
    """Pieces in a random order. With `after`, each cut is moved on to just past such text."""
    places = [int(len(log) * (i + chance.uniform(-0.2, 0.2)) / count) for i in range(1, count)]
    places = [0, *(log.index(after, place) + len(after) for place in places), len(log)]
    pieces = [log[start:end] for start, end in zip(places, places[1:])]
    chance.shuffle(pieces)
    return pieces


class Pieces(Case):
    def assert_same(self, report, whole):
        got = figures(report)
        for key in whole:
            self.assertEqual(got[key], whole[key], key)

    def saved(self, pieces, *args):
        return "".join(self.gcsift("--json", *args, stdin=piece).stdout for piece in pieces)

    def for_seeds(self, names, check, *args):
        for name in names:
            whole = figures(self.report(*args, stdin=fixture(name)))
            for seed in range(4):
                with self.subTest(log=name, seed=seed):
                    self.assert_same(check(fixture(name), random.Random(seed)), whole)

    def test_saved_reports_of_pieces_cut_at_any_byte(self):
        self.for_seeds(UNIFIED + LEGACY,
                       lambda log, chance: self.report(stdin=self.saved(cut(log, chance, 3))))

    def test_saved_reports_merged_in_two_steps(self):
        def check(log, chance):
            pieces = cut(log, chance, 3, b"\n")
            pieces.sort(key=log.index)
            first_two = self.gcsift("--json", stdin=self.saved(pieces[:2])).stdout
            return self.report(stdin=self.saved(pieces[2:]) + first_two)
        self.for_seeds(("jdk8-cms.log", "jdk21-g1.log"), check)

    def test_saved_reports_of_a_window(self):
        window = ("--since", "+0.5s", "--until", "+3.9s")
        self.for_seeds(("jdk8-cms.log", "jdk21-g1.log"), lambda log, chance: self.report(
            stdin=self.saved(cut(log, chance, 2, b"\n"), *window)), *window)

    def test_files_cut_at_any_byte(self):
        def check(log, chance):
            folder = f"{chance.random()}{len(log)}"
            pieces = cut(log, chance, 3)
            return self.report(*(self.write(f"{folder}/x{i}", p) for i, p in enumerate(pieces)))
        self.for_seeds(UNIFIED + LEGACY, check)

    def test_a_pipe_of_unified_pieces_in_any_order(self):
        self.for_seeds(UNIFIED, lambda log, chance: self.report(
            stdin=b"".join(cut(log, chance, 3, b"\n"))))

    def test_a_pipe_of_legacy_pieces_in_any_order(self):
        self.for_seeds(("jdk8-serial.log", "jdk8-parallel.log", "jdk7-parallel-perm.log"),
                       lambda log, chance: self.report(
                           stdin=b"".join(cut(log, chance, 3, b"secs] \n"))))

    def test_a_legacy_record_across_two_files_that_are_piped_newest_first(self):
        log = fixture("jdk8-g1.log")
        middle = log.index(b"   [Eden:", len(log) // 2)
        self.assertEqual(figures(self.report(stdin=log[middle:] + log[:middle])),
                         figures(self.report(stdin=log)))

    def test_an_applications_lines_stay_out_of_the_edges(self):
        lines = fixture("jdk8-serial.log").splitlines(keepends=True)
        log = b"".join([b"password hunter2\n", *lines[20:40], b"[main] card 4111 [ok] 1.500: x"])
        saved = self.gcsift("--json", stdin=log).stdout
        self.assertTrue(json.loads(saved)["runs"][0]["state"]["edges"]["tail"])
        self.assertNotRegex(saved, "hunter|4111 ")

    def test_a_released_report_given_twice_counts_once(self):
        old = json.loads((FIXTURES / "schema-1.json").read_text())
        again = self.report("schema-1.json", "schema-1.json")
        self.assertEqual(again["pauses"], old["pauses"])
