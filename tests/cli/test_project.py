"""The manual and the other pages name what the program has."""
import re

from harness import ROOT, Case


class Project(Case):
    def test_the_manual_has_the_options_commands_and_formats_of_the_help(self):
        manual = (ROOT / "man/gcsift.1").read_text().replace("\\-", "-")
        text = self.gcsift("--help").stdout
        self.assertEqual(set(re.findall(r"^  (?:-\w, )?--([a-z-]+)", text, re.M)),
                         set(re.findall(r"\\fB--([a-z-]+)", manual)))
        in_help = re.findall(r"^  \[?([a-z]+)\]? .*\n +--format (\S+)$", text, re.M)
        in_manual = re.findall(r"^\.B (\w+)\n.*\nFormats: (.*)\.$", manual, re.M)
        self.assertIn(("events", "ndjson|text|csv"), in_help)
        self.assertEqual([(name, formats.replace("|", ", ")) for name, formats in in_help],
                         in_manual)

    def test_the_grammar_page_lists_every_role_mark_and_field(self):
        page = (ROOT / "docs/grammars.md").read_text()
        source = "".join(re.sub(r"#define SYMPTOMS.*?\n\n", "", (ROOT / "src" / name).read_text(),
                                flags=re.S)
                         for name in ("parse/grammar/grammar.h", "model/event.h",
                                      "model/meaning.h"))
        missing = [name for name in re.findall(r'X\(\w+, "([a-z_-]+)"', source)
                   if f"`{name}`" not in page]
        self.assertEqual(missing, [])

    def test_the_changelog_has_this_version(self):
        name, version = self.gcsift("--version").stdout.split()
        self.assertIn(f"## {version}", (ROOT / "CHANGELOG.md").read_text())
