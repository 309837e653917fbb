"""The manual and the completions name what the program has."""
import re

from harness import ROOT, Case

OPTION = re.compile(r"--([a-z][a-z-]+)")


class Project(Case):
    def test_every_option_is_in_the_help_the_manual_and_the_completions(self):
        options = set(re.findall(r'X\(\w+, "([a-z-]+)"', (ROOT / "src/cli/options.c").read_text()))
        texts = {path.name: path.read_text().replace("\\-", "-").replace(" -l ", " --")
                 for path in [ROOT / "man/gcsift.1", *(ROOT / "completions").iterdir()]}
        for name, text in {**texts, "--help": self.gcsift("--help").stdout}.items():
            self.assertEqual(options - set(OPTION.findall(text)), set(), name)

    def test_the_grammar_page_lists_every_role_mark_and_field(self):
        page = (ROOT / "docs/grammars.md").read_text()
        source = "".join((ROOT / "src" / name).read_text()
                         for name in ("parse/grammar/grammar.h", "model/event.h"))
        missing = [name for name in re.findall(r'X\(\w+, "([a-z_-]+)"', source)
                   if f"`{name}`" not in page]
        self.assertEqual(missing, [])

    def test_the_changelog_has_this_version(self):
        name, version = self.gcsift("--version").stdout.split()
        self.assertIn(f"## {version}", (ROOT / "CHANGELOG.md").read_text())
