#!/usr/bin/env python3
"""Records repeated JVM runs, and measures how often `gcsift check --baseline` fails on them."""
import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import NamedTuple

from jvm import Jvm

ROUNDS = 6
DRAWS = 100
SIZES = (5, 3, 1)
COMMON = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms256m", "-Xmx256m", "-Xmn16m",
          "-Drequests=30000"]
# Unchanged code runs twice a round, since both sides of a check are drawn from it.
TURNS = ["same", "survivors", "garbage", "same", "finalizers", "threads", "busy"]
MILD = {"survivors": "-Dheld=500", "garbage": "-Dgarbage=10", "finalizers": "-Dfinalizers=3",
        "threads": "-Dthreads=100"}
STRONG = {"survivors": "-Dheld=500", "garbage": "-Dgarbage=20", "finalizers": "-Dfinalizers=12",
          "threads": "-Dthreads=200"}
CMS = ["-XX:+UseConcMarkSweepGC", "-XX:+PrintGCDetails"]


class Setup(NamedTuple):
    is_jdk8: bool
    flags: list[str]
    faults: dict[str, str]


SETUPS = {
    "cms-xml": Setup(True, [*CMS, "-Dprogram=xml"], MILD),
    "parallel-search-terse": Setup(True, ["-XX:+UseParallelGC", "-Dprogram=search"], MILD),
    "g1-ledger": Setup(False, ["-XX:+UseG1GC", "-Dprogram=ledger"], MILD),
    "cms-ledger": Setup(True, [*CMS, "-Dprogram=ledger"], STRONG),
}


def record_round(jvm: Jvm, folder: Path, setup: Setup, number: int) -> None:
    """Variants take turns, so that the machine's moods fall on all alike."""
    for turn, variant in enumerate(TURNS):
        log = folder / variant / f"{number}-{turn}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists():
            continue
        with ExitStack() as neighbours:
            for _ in os.sched_getaffinity(0) if variant == "busy" else ():
                loop = subprocess.Popen([sys.executable, "-Sc", "for _ in range(10**9): pass"])
                neighbours.enter_context(loop)
                neighbours.callback(loop.kill)
            fault = [setup.faults[variant]] if variant in setup.faults else []
            jvm.run([*COMMON, *setup.flags, *fault,
                     f"-Xloggc:{log}" if setup.is_jdk8 else f"-Xlog:gc*:file={log}"])


def statuses(gcsift: Path, variant: Path, size: int) -> Counter[int]:
    chance = random.Random(size)
    same, other = sorted(variant.with_name("same").iterdir()), sorted(variant.iterdir())
    seen: Counter[int] = Counter()
    for _ in range(DRAWS):
        baseline = chance.sample(same, size)
        candidate = chance.sample([log for log in other if log not in baseline], size)
        command = [str(gcsift), "check", *(f"--baseline={log}" for log in baseline)]
        seen[subprocess.run([*command, *candidate], stdout=subprocess.DEVNULL).returncode] += 1
    if seen.keys() - {0, 1, 3}:
        raise SystemExit(f"check could not read the runs of {variant}")
    return seen


def time_paused(gcsift: Path, variant: Path) -> float:
    reports = (subprocess.check_output([gcsift, "--json", log]) for log in variant.iterdir())
    return float(median(json.loads(report)["pauses"]["total_ms"] for report in reports))


def write_table(gcsift: Path, logs: Path) -> None:
    """Each cell has the share of checks that failed, and of those that could not tell."""
    print("| Setup | Candidate | Pause time |", *(f"{size} a side |" for size in SIZES))
    print("|---|---|--:|" + "--:|" * len(SIZES))
    sums: dict[str, list[Counter[int]]] = {}

    def row(setup: str, variant: str, cost: str, cells: list[Counter[int]]) -> None:
        print(f"| {setup} | {variant} | {cost} |",
              *(f"{seen[1] / seen.total():.1%} / {seen[3] / seen.total():.1%} |" for seen in cells))

    for same in sorted(logs.glob("*/same")):
        for variant in sorted(same.parent.iterdir()):
            cells = [statuses(gcsift, variant, size) for size in SIZES]
            cost = time_paused(gcsift, variant) / time_paused(gcsift, same) - 1
            row(same.parent.name, variant.name, f"{cost:+.0%}", cells)
            group = variant.name if variant.name in ("same", "busy") else "regressions"
            for total, seen in zip(sums.setdefault(group, [Counter() for _ in SIZES]), cells):
                total.update(seen)
    for group, cells in sums.items():
        row("all", group, "", cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift", type=Path)
    parser.add_argument("--jdk8", type=Path, required=True, help="home of a JDK 8, for CMS")
    parser.add_argument("--jdk", type=Path, help="home of a JDK 17 or later")
    parser.add_argument("--logs", type=Path, default=Path("build/bench/gate"))
    args = parser.parse_args()
    for name, setup in SETUPS.items():
        jvm = Jvm(args.jdk8 if setup.is_jdk8 else args.jdk, args.logs, "Requests")
        for number in range(ROUNDS):
            record_round(jvm, args.logs / name, setup, number)
    write_table(args.gcsift, args.logs)


if __name__ == "__main__":
    main()
