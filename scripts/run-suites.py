#!/usr/bin/env python3
"""Usage: run-suites.py BUILD_FOLDER [ARGUMENT...]

Runs `meson test`, names each test that failed or was skipped, and ends with the count of all.
Meson's own summary counts files, and so hides a skipped test among others that pass.
"""
import collections
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def outcomes(log: Path) -> Iterator[tuple[str, str]]:
    """Each test's outcome and name. A file that crashes or times out adds a failure."""
    for record in map(json.loads, log.read_text().splitlines()):
        tests = re.findall(r"^(ok|not ok) \d+[ -]*(.*)", record["stdout"], re.MULTILINE)
        for status, name in tests:
            outcome = "skipped" if "# SKIP" in name else "passed" if status == "ok" else "failed"
            yield outcome, f"{record['name']}: {name.replace('# SKIP ', '- ')}"
        if record["result"] not in ("OK", "SKIP"):
            # cmocka gives its reasons as comments, which Meson does not print.
            for comment in re.findall(r"^# .*", record["stdout"], re.MULTILINE):
                print(comment)
            if all(status == "ok" for status, _ in tests):
                yield "failed", f"{record['name']}: {record['result']}"


def main() -> int:
    folder, *arguments = sys.argv[1:]
    log = Path(folder, "meson-logs/testlog.json")
    log.unlink(missing_ok=True)
    status = subprocess.call(["meson", "test", "-C", folder, "--print-errorlogs", *arguments])
    results = list(outcomes(log)) if log.exists() else []
    results = results or [("failed", "no test ran")]
    for outcome, name in results:
        if outcome != "passed":
            print(f"{outcome}: {name}")
    counts = collections.Counter(outcome for outcome, _ in results)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if status or counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
