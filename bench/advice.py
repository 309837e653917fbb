#!/usr/bin/env python3
"""Plants a fault in a real JVM, applies the flags that gcsift advises, and runs it again."""
import argparse
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

# A change of the time stopped under this share is taken for noise.
NOISE = 0.1
GOOD_CUT = 0.3


class Case(NamedTuple):
    fault: str
    jdk: int
    collector: str
    flags: str

    @property
    def name(self) -> str:
        return f"{self.fault}, JDK {self.jdk} {self.collector}"


def fixed(heap: str) -> str:
    return f"-Xms{heap} -Xmx{heap}"


CASES = [
    Case("low -Xms", 8, "Parallel", "-Xms8m -Xmx1g -Dlive=100 -Dmib=400"),
    Case("low -Xms", 21, "Serial", "-Xms8m -Xmx1g -Dlive=100 -Dmib=600"),
    Case("low -Xms", 17, "Parallel", "-Xms8m -Xmx1g -Dlive=60 -Dmib=300"),
    Case("tight heap", 17, "Parallel", fixed("96m") + " -Dlive=58 -Dchurn=20 -Dmib=500"),
    Case("tight heap", 25, "Serial", fixed("96m") + " -Dlive=56 -Dchurn=20 -Dmib=600"),
    Case("tight heap", 8, "ConcMarkSweep", fixed("96m") + " -Dlive=56 -Dchurn=20 -Dmib=600"),
    Case("tight heap", 21, "G1", fixed("72m") + " -Dlive=56 -Dchurn=20 -Dmib=400"),
    Case("tight heap", 11, "G1", fixed("72m") + " -Dlive=56 -Dchurn=20 -Dmib=400"),
    Case("tight heap", 17, "Z", fixed("160m") + " -Dlive=56 -Dmib=800"),
    Case("tight heap", 21, "Shenandoah", fixed("96m") + " -Dlive=56 -Dmib=600"),
    Case("System.gc()", 21, "G1", fixed("512m") + " -Dlive=60 -Dexplicit=10"),
    Case("System.gc()", 8, "G1", fixed("512m") + " -Dlive=60 -Dexplicit=6"),
    Case("System.gc()", 8, "ConcMarkSweep", fixed("512m") + " -Dlive=60 -Dexplicit=8"),
    Case("humongous arrays", 17, "G1", fixed("256m") + " -Dlive=100 -Darray=1500"),
    Case("humongous arrays", 25, "G1", fixed("512m") + " -Dlive=200 -Darray=3000"),
    Case("class churn", 8, "Parallel", fixed("512m") + " -Dlive=80 -Dclasses=6000"),
    Case("class churn", 21, "Serial", fixed("512m") + " -Dlive=80 -Dclasses=9000"),
    Case("small young generation", 8, "ConcMarkSweep",
         fixed("512m") + " -Xmn16m -Dqueue=6 -Dmib=2000"),
    Case("small young generation", 21, "Parallel", fixed("512m") + " -Xmn16m -Dqueue=6 -Dmib=2000"),
    Case("weak references", 8, "Parallel", fixed("512m") + " -Xmn128m -Dweak=400 -Dlive=1"),
    Case("counted loop", 17, "Parallel", fixed("256m") + " -Dloop=150 -Dmib=1200"),
    Case("counted loop", 21, "Serial", fixed("256m") + " -Dloop=150 -Dmib=1200"),
]


class Outcome(NamedTuple):
    stopped_ms: float
    report: dict[str, Any]


def run(options: argparse.Namespace, case: Case, advised: list[str]) -> Outcome:
    """The run with the median time stopped."""
    log = options.folder / "gc.log"
    logging = ([f"-Xloggc:{log}", "-XX:+PrintGCDetails", "-XX:+PrintGCApplicationStoppedTime",
                "-XX:+PrintReferenceGC"] if case.jdk == 8
               else [f"-Xlog:gc*,safepoint:file={log}::filecount=0"])
    outcomes = []
    for _ in range(options.runs):
        subprocess.run([options.jdks / str(case.jdk) / "bin/java", f"-XX:+Use{case.collector}GC",
                        *case.flags.split(), *advised, *logging, "-cp", options.folder, "Faults"],
                       check=True, capture_output=True)
        report = json.loads(subprocess.check_output([options.gcsift, "--json", log]))
        outcomes.append(Outcome(sum(reason["total_ms"] for reason in report["reasons"]), report))
    median = statistics.median_low(outcome.stopped_ms for outcome in outcomes)
    return next(outcome for outcome in outcomes if outcome.stopped_ms == median)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift", type=Path)
    parser.add_argument("--jdks", type=Path, required=True,
                        help="a folder with a JDK in each of 8, 11, 17, 21 and 25")
    parser.add_argument("--folder", type=Path, default=Path("build/bench/advice"))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="a pattern for the first column")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([options.jdks / "8/bin/javac", "-d", options.folder,
                    Path(__file__).with_name("Faults.java")], check=True)
    print("| Fault | Flags advised | Stopped | With them | Change |\n|---|---|--:|--:|--:|")
    changes = []
    for case in (case for case in CASES if re.search(options.only, case.name)):
        before = run(options, case, [])
        advised = list(dict.fromkeys(flag for finding in before.report["findings"]
                                     for flag in finding["flags"]))
        if not advised:
            print(f"| {case.name} | none | {before.stopped_ms:.0f} ms | | |", flush=True)
            continue
        after = run(options, case, advised)
        changes.append(after.stopped_ms / before.stopped_ms - 1)
        print(f"| {case.name} | `{' '.join(advised)}` | {before.stopped_ms:.0f} ms | "
              f"{after.stopped_ms:.0f} ms | {changes[-1]:+.0%} |", flush=True)
    good = sum(change <= -GOOD_CUT for change in changes)
    worse = sum(change > NOISE for change in changes)
    print(f"\n{len(changes)} flag sets: {good} cut the time stopped by {GOOD_CUT:.0%}, "
          f"{worse} made it worse")
    return int(worse > 0 or good < 0.8 * len(changes))


if __name__ == "__main__":
    sys.exit(main())
