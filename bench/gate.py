#!/usr/bin/env python3
"""Records repeated JVM runs, and measures how often `gcsift check --baseline` fails on them."""
import argparse
import json
import os
import random
import re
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
COMMON = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms256m", "-Xmx256m",
          "-Drequests=70000"]
# Each fault's property in Requests.java, and the dose from which the search for one starts.
FAULTS = {"held": 120, "garbage": 6, "finalizers": 3, "threads": 80}
LEAST_COST = 1.3
DOSE_STEPS = 7
# A fault that turns out to add less pause time than either of these is left out of the sums.
LEAST_COUNTED = 0.15
LEAST_COUNTED_MS = 5


class Setup(NamedTuple):
    program: str
    jdk: int
    collector: str
    terse: bool = False

    @property
    def name(self) -> str:
        return f"{self.program}-jdk{self.jdk}-{self.collector}" + "-terse" * self.terse

    @property
    def is_concurrent(self) -> bool:
        """These do the faults' work while the application runs, so they only test false alarms."""
        return self.collector in ("Z", "Shenandoah")

    def flags(self, log: Path) -> list[str]:
        """Unless it is terse, it logs what `gcsift record` has a JVM log."""
        tags = "gc" if self.terse else "gc*,gc+phases=debug,gc+phases+ref=debug,safepoint=debug"
        logging = [f"-Xlog:{tags}:file={log}::filecount=0"]
        if self.jdk == 8:
            details = [] if self.terse else ["GCDetails", "ReferenceGC", "GCApplicationStoppedTime"]
            logging = [f"-Xloggc:{log}", *(f"-XX:+Print{name}" for name in details)]
        young = [] if self.is_concurrent else ["-Xmn24m"]
        return [*COMMON, *young, *logging, f"-XX:+Use{self.collector}GC",
                f"-Dprogram={self.program}"]


# The thresholds were chosen with the first set in view, and without the second.
SETS = {
    "tuning": [
        Setup("xml", 8, "ConcMarkSweep"), Setup("search", 8, "Parallel", terse=True),
        Setup("ledger", 21, "G1"), Setup("search", 17, "Serial"), Setup("xml", 17, "Shenandoah"),
        Setup("ledger", 11, "ConcMarkSweep"), Setup("xml", 25, "G1", terse=True),
        Setup("ledger", 21, "Parallel"), Setup("search", 8, "G1"), Setup("xml", 21, "Serial"),
        Setup("search", 21, "Z"),
        Setup("calendar", 8, "ConcMarkSweep"), Setup("routes", 11, "ConcMarkSweep"),
        Setup("routes", 17, "G1"), Setup("calendar", 21, "G1"), Setup("routes", 25, "Parallel"),
        Setup("calendar", 11, "Serial"), Setup("routes", 21, "Shenandoah"),
        Setup("cookies", 8, "ConcMarkSweep"), Setup("prices", 11, "ConcMarkSweep"),
        Setup("cookies", 25, "G1"), Setup("prices", 11, "G1"), Setup("cookies", 17, "Parallel"),
        Setup("prices", 25, "Serial"), Setup("prices", 17, "Z"),
    ],
    "held-out": [
        Setup("invoices", 8, "ConcMarkSweep"), Setup("configs", 11, "ConcMarkSweep"),
        Setup("invoices", 21, "G1"), Setup("configs", 17, "G1"), Setup("configs", 8, "Parallel"),
        Setup("invoices", 25, "Parallel"), Setup("configs", 21, "Serial"),
        Setup("invoices", 17, "Shenandoah"),
    ],
}


def record(jvm: Jvm, setup: Setup, log: Path, fault: list[str], is_busy: bool = False) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as neighbours:
        for _ in os.sched_getaffinity(0) if is_busy else ():
            loop = subprocess.Popen([sys.executable, "-Sc", "for _ in range(10**10): pass"])
            neighbours.enter_context(loop)
            neighbours.callback(loop.kill)
        jvm.run([*setup.flags(log), *fault])


def time_paused(gcsift: Path, logs: list[Path]) -> float:
    reports = (subprocess.check_output([gcsift, "--json", log]) for log in logs)
    return float(median(json.loads(report)["pauses"]["total_ms"] for report in reports))


def find_doses(gcsift: Path, jvm: Jvm, setup: Setup, pilot: Path) -> dict[str, list[str]]:
    """The least dose of each fault that costs 30% more pause time, if any. A shared machine
    drifts, so each of two pilot runs is held against an unchanged one just before it."""
    def cost(fault: list[str]) -> float:
        record(jvm, setup, pilot, fault)
        return time_paused(gcsift, [pilot])

    found = {}
    for name, first in FAULTS.items():
        for step in range(DOSE_STEPS):
            fault = [f"-D{name}={first * 1.6 ** step:.0f}"]
            if all(LEAST_COST * cost([]) <= cost(fault) for _ in range(2)):
                found[name] = fault
                break
    return found


def record_setup(gcsift: Path, jvm: Jvm, setup: Setup, folder: Path) -> None:
    """Variants take turns, so that the machine's moods fall on all alike. Unchanged code runs twice
    a round, since both sides of a check are drawn from it."""
    pilot = folder.with_name("pilot.log")
    faults = {} if setup.is_concurrent else find_doses(gcsift, jvm, setup, pilot)
    for number in range(ROUNDS):
        for turn, variant in enumerate(["same", *faults, "same", "busy"]):
            record(jvm, setup, folder / variant / f"{number}-{turn}.log", faults.get(variant, []),
                   variant == "busy")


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


def print_row(setup: str, variant: str, cost: str, cells: list[Counter[int]]) -> None:
    """Each cell has the share of checks that failed, and of those that could not tell."""
    print(f"| {setup} | {variant} | {cost} |",
          *(f"{seen[1] / seen.total():.1%} / {seen[3] / seen.total():.1%} |" for seen in cells))


def added_time(gcsift: Path, variant: Path) -> float:
    """Each run is held against the unchanged ones of its own round."""
    def in_round(folder: Path, number: int) -> float:
        return time_paused(gcsift, list(folder.glob(f"{number}-*")))

    return median(in_round(variant, number) - in_round(variant.with_name("same"), number)
                  for number in range(ROUNDS))


def print_rates(gcsift: Path, title: str, folders: list[Path]) -> None:
    sums: dict[str, list[Counter[int]]] = {}
    for folder in folders:
        usual = time_paused(gcsift, list(folder.glob("same/*")))
        for variant in sorted(folder.iterdir()):
            cells = [statuses(gcsift, variant, size) for size in SIZES]
            added = added_time(gcsift, variant)
            print_row(folder.name, variant.name, f"{added / usual:+.0%}", cells)
            if variant.name in FAULTS and added < max(LEAST_COUNTED * usual, LEAST_COUNTED_MS):
                continue
            for group in [variant.name, *["any fault"] * (variant.name in FAULTS)]:
                for total, seen in zip(sums.setdefault(group, [Counter() for _ in SIZES]), cells):
                    total.update(seen)
    for group, cells in sorted(sums.items()):
        print_row(f"**All {title}**", group, "", cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift", type=Path)
    parser.add_argument("--jdks", type=Path, required=True,
                        help="a folder with the JDK homes 8, 11, 17, 21 and 25")
    parser.add_argument("--logs", type=Path, default=Path("build/bench/gate"))
    parser.add_argument("--only", default="", help="a pattern for SET/SETUP")
    parser.add_argument("--record", action="store_true", help="only make the logs that are missing")
    args = parser.parse_args()
    print("| Setup | Candidate | Pause time |", *(f"{size} a side |" for size in SIZES))
    print("|---|---|--:|" + "--:|" * len(SIZES))
    for title, setups in SETS.items():
        chosen = [setup for setup in setups if re.search(args.only, f"{title}/{setup.name}")]
        for setup in chosen:
            if not (args.logs / setup.name).exists():
                jvm = Jvm(args.jdks / str(setup.jdk), args.logs, "Requests")
                record_setup(args.gcsift, jvm, setup, args.logs / setup.name)
        if not args.record:
            print_rates(args.gcsift, title, [args.logs / setup.name for setup in chosen])


if __name__ == "__main__":
    main()
