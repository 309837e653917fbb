import json

from harness import ROOT, Case


class UserGrammar(Case):
    def grammar(self, **rule):
        rule = {"name": "mine", "role": "pause", "prefix": "Halt", **rule}
        return self.write("mine.json", json.dumps({"dialects": ["unified"], "rules": [rule]}))

    def test_the_documented_example(self):
        page = (ROOT / "docs/grammars.md").read_text()
        grammar = self.write("example.json", page.split("```json\n")[1].split("```")[0])
        log = "[1.000s][info][gc] GC(0) Minor Stop (Eden Full) from 50M to 10M in 4.5 ms\n"
        self.refused("no GC log", stdin=log)
        row, = self.rows("events", "--grammar", grammar, stdin=log)
        self.assertEqual((row["kind"], row["cause"], row["duration_ms"], row["heap_after_bytes"]),
                         ("young", "Eden Full", 4.5, 10 << 20))

    def test_a_pattern_may_tell_digits_apart(self):
        grammar = self.grammar(pattern="Halt 2 %{duration}")
        log = "GC(0) Halt 1 1ms\nGC(1) Halt 2 2ms\nGC(2) Halt 3 3ms\n"
        rows = self.rows("events", "--grammar", grammar, stdin=log)
        self.assertEqual([row["duration_ms"] for row in rows], [2])

    def test_mistakes_are_named(self):
        for words, rule in (("bad pattern", {"pattern": "Halt ("}),
                            ("names no field", {"pattern": "Halt (?<length>.*)"}),
                            ("unknown role", {"pattern": "Halt", "role": "stop"}),
                            ("pattern", {}),
                            ("does not give duration", {"pattern": "Halt %{duration}", "samples": [
                                {"text": "GC(0) Halt 1ms", "duration": "2ms"}]})):
            with self.subTest(words):
                self.refused(words, "--grammar", self.grammar(**rule), "jdk8-cms.log")
        self.refused("bad.json: line 2", "--grammar", self.write("bad.json", "{\n,"),
                     "jdk8-cms.log")
        misspelt = {"dialects": ["unifed"], "names": [{"name": "mine", "pattern": "Halt"}]}
        self.refused("unknown dialect", "--grammar", self.write("names.json", json.dumps(misspelt)),
                     "jdk8-cms.log")
        self.refused("nowhere.json", "--grammar", "nowhere.json", "jdk8-cms.log")

    def test_a_runaway_pattern_cannot_hang(self):
        grammar = self.grammar(pattern=r"Halt (?:a+|a+a)+[^a]\d")
        self.refused("backtracks too much", "--grammar", grammar, stdin=f"GC(0) Halt {'a' * 90}!\n")
