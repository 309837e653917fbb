#!/usr/bin/env python3
"""Usage: compile-grammars.py FILE...

Prints C source that holds the files' rules as built_in_rules, so that no start of the program has
to parse them. It only changes their form: grammar.c gives the words their meaning."""
import json
import sys
from pathlib import Path
from typing import Any


def literal(value: "str | list[str]") -> str:
    if isinstance(value, list):
        return f"(const char *const[]){{ {', '.join([*map(literal, value), 'NULL'])} }}"
    # Two question marks would begin a trigraph.
    return json.dumps(value, ensure_ascii=False).replace("?", "\\?")


def initialiser(rule: dict[str, Any]) -> str:
    if "samples" in rule:
        rule = rule | {"samples": json.dumps(rule["samples"], ensure_ascii=False)}
    return f"{{ {', '.join(f'.{key} = {literal(value)}' for key, value in rule.items())} }},"


def main() -> None:
    lines = ['#include "parse/grammar/rule_source.h"',
             "const struct rule_source built_in_rules[] = {"]
    for path in sys.argv[1:]:
        grammar = json.loads(Path(path).read_bytes())
        lines += [initialiser(rule | {"dialects": grammar["dialects"]})
                  for rule in grammar.get("rules", [])]
        lines += map(initialiser, grammar.get("names", []))
    sys.stdout.buffer.write("\n".join([*lines, "{ 0 } };", ""]).encode())


if __name__ == "__main__":
    main()
