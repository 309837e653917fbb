#!/usr/bin/env python3
"""Runs programs in several heaps, and holds what `gcsift size` predicts from each log against the
runs in the other heaps."""
import argparse
import json
import math
import re
import statistics
import subprocess
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

MIB = 1 << 20
CLOSE = 1.5
SLOW = 1.5
GIVE_UP = 3
REPEATS = 5
SMALL_HEAPS = [32, 48, 64, 96, 128, 192, 256, 384]
LARGE_HEAPS = [1024, 1536, 2048, 3072, 4096, 6144]
# The other programs get SMALL_HEAPS.
HEAPS = {
    "sessions": [512, 768, 1024, 1536, 2048, 4096], "index": [32, 48, 96, 192, 384, 1024],
    "javac": [48, 64, 128, 256, 512, 1024],
    "xml": [32, 48, 96, 192, 384, 768], "routes": [384, 512, 768, 1024, 1536, 3072],
    "ledger": [48, 64, 96, 192, 384, 1024], "build": [48, 64, 128, 256, 512],
    "weblog": [32, 48, 64, 128, 256, 512], "columns": [640, 896, 1280, 2048, 3072],
    "broker": [32, 48, 64, 128, 256, 512], "tiles": LARGE_HEAPS, "archive": LARGE_HEAPS,
    "matrices": LARGE_HEAPS,
}


class Family(NamedTuple):
    program: str
    jdk: int
    collector: str
    flag: str = ""  # by default, -Xms equals -Xmx
    terse: bool = False

    @property
    def name(self) -> str:
        return f"{self.program}-jdk{self.jdk}-{self.collector}{self.flag}" + "-terse" * self.terse

    @property
    def heaps(self) -> list[int]:
        return HEAPS.get(self.program, SMALL_HEAPS)


# The model's constants were fitted to the first set. docs/sizing.md says what the second changed.
SETS = {
    "tuning": [
        Family("sessions", 21, "G1"), Family("sessions", 17, "Parallel", "-Xms64m"),
        Family("index", 21, "G1", "-Xms16m"), Family("javac", 21, "G1"),
        Family("xml", 8, "Parallel"), Family("routes", 11, "G1", terse=True),
        Family("ledger", 21, "G1"), Family("broker", 21, "Parallel"), Family("columns", 21, "G1"),
        Family("weblog", 21, "Shenandoah"), Family("build", 17, "Parallel"),
        Family("weblog", 25, "Serial", "-Xms16m"), Family("broker", 17, "Z"),
        Family("broker", 8, "G1"), Family("compiler", 21, "G1"),
        Family("compiler", 17, "Parallel", "-Xms32m"), Family("compiler", 25, "Serial"),
        Family("xslt", 17, "G1", terse=True), Family("xslt", 8, "ConcMarkSweep"),
        Family("xslt", 21, "Parallel"), Family("xslt", 21, "Z"), Family("tiles", 25, "G1"),
        Family("tiles", 17, "Parallel", "-Xmn256m"), Family("orders", 11, "G1", "-Xms16m"),
        Family("orders", 21, "Serial", "-Xmn12m"), Family("orders", 8, "G1"),
        Family("orders", 21, "Shenandoah"), Family("hsqldb", 21, "G1"),
        Family("hsqldb", 17, "Parallel", "-Xms32m"), Family("hsqldb", 25, "Serial"),
        Family("hsqldb", 21, "Z"), Family("saxon", 17, "G1", terse=True),
        Family("saxon", 11, "ConcMarkSweep"), Family("saxon", 21, "Parallel", "-Xmn12m"),
        Family("saxon", 21, "Shenandoah"), Family("saxon", 11, "G1", "-Xms16m"),
        Family("streams", 21, "G1"), Family("streams", 17, "Parallel"), Family("derby", 21, "G1"),
        Family("derby", 11, "Parallel"), Family("derby", 17, "Serial", "-Xms32m"),
        Family("derby", 25, "Z"), Family("derby", 17, "Shenandoah"),
        Family("nashorn", 11, "G1", terse=True), Family("nashorn", 8, "ConcMarkSweep"),
        Family("nashorn", 11, "Parallel", "-Xmn16m"), Family("nashorn", 8, "G1", "-Xms16m"),
        Family("archive", 25, "G1"), Family("archive", 17, "Parallel", "-Xmn256m"),
        Family("network", 17, "G1"), Family("network", 25, "Parallel"),
    ],
    "held-out": [
        Family("jython", 21, "G1"), Family("jython", 17, "Parallel", "-Xms32m"),
        Family("jython", 11, "ConcMarkSweep"), Family("jython", 17, "Z"),
        Family("beanshell", 17, "G1", "-Xms16m"), Family("beanshell", 25, "G1", terse=True),
        Family("beanshell", 21, "Serial"), Family("beanshell", 11, "Parallel", "-Xmn12m"),
        Family("beanshell", 21, "Shenandoah"), Family("matrices", 21, "G1"),
        Family("security", 25, "G1"), Family("security", 21, "Parallel"),
    ],
}
# The packages of java.base that javac is given.
SOURCES = {"javac": "java/util/concurrent", "build": "java/time", "compiler": "java/lang/invoke",
           "streams": "java/util/stream", "network": "java/net", "security": "java/security"}
# The programs of Libraries.java, and the jar of Debian's that each needs. The rest are Work.java's.
JARS = {"hsqldb": "hsqldb", "archive": "hsqldb", "saxon": "Saxon-HE", "derby": "derby",
        "matrices": "bsh", "nashorn": None, "jython": "jython", "beanshell": "bsh"}


def command_for(family: Family, home: Path, scratch: Path) -> list[str]:
    """Compiles the programs, and unpacks the sources that javac is given."""
    classes = scratch / f"jdk{family.jdk}"
    classes.mkdir(parents=True, exist_ok=True)
    main_class = "Libraries" if family.program in JARS else "Work"
    jar = f":/usr/share/java/{JARS[family.program]}.jar" if JARS.get(family.program) else ""
    source = Path(__file__).with_name(f"{main_class}.java")
    subprocess.run([home / "bin/javac", "-d", classes, source], check=True)
    if family.program in SOURCES:
        with zipfile.ZipFile(next(home.rglob("src.zip"))) as sources:
            wanted = f"java.base/{SOURCES[family.program]}/"
            sources.extractall(classes / family.program,
                               [name for name in sources.namelist() if name.startswith(wanted)])
    # Without the second compiler, a short run is as steady as a long one.
    return ["-XX:TieredStopAtLevel=1", f"-XX:+Use{family.collector}GC", "-cp", f"{classes}{jar}",
            main_class, "javac" if family.program in SOURCES else family.program,
            str(classes / family.program / "java.base")]


def run_once(family: Family, heap: int, command: list[str], log: Path,
             limit: float | None) -> float | None:
    """The seconds that the work took; None if the run died, or was given up on."""
    logging = [f"-Xlog:gc{'' if family.terse else '*'}:file={log}::filecount=0"]
    if family.jdk == 8:
        logging = [f"-Xloggc:{log}", "-XX:+PrintGCDetails"]
    sizes = [f"-Xms{heap}m", f"-Xmx{heap}m", *filter(None, [family.flag])]
    # Page faults would otherwise make a short run slower the larger its heap.
    sizes += ["-XX:+UseTransparentHugePages"]
    sizes += [] if family.flag.startswith("-Xms") else ["-XX:+AlwaysPreTouch"]
    try:
        done = subprocess.run([command[0], *sizes, *logging, *command[1:]], check=True,
                              capture_output=True, text=True, timeout=limit)
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        return None
    return float(done.stdout.split()[-1])


def record(family: Family, home: Path, logs: Path) -> None:
    """From the largest heap down, until a run fails; and so again for the heaps that did well."""
    command = [str(home / "bin/java"), *command_for(family, home, logs / "classes")]
    folder = logs / family.name
    folder.mkdir(parents=True)
    quickest: dict[int, float] = {}
    heaps = family.heaps[::-1]
    for turn in range(REPEATS):
        for heap in heaps:
            limit = GIVE_UP * (min(quickest.values()) + 1) if quickest else None
            seconds = run_once(family, heap, command, logs / "latest.log", limit)
            if seconds is None:
                break
            quickest[heap] = min(seconds, quickest.get(heap, seconds))
            (logs / "latest.log").rename(folder / f"{heap:04}m.{turn}.log")
            (folder / f"{heap:04}m.{turn}.seconds").write_text(str(seconds))
        heaps = [heap for heap in quickest if quickest[heap] < 2 * min(quickest.values())]


def ask(gcsift: Path, *arguments: str | Path) -> Any:
    """None if gcsift says that it cannot tell."""
    done = subprocess.run([gcsift, *arguments, "--json"], capture_output=True, check=False)
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr.decode())
    return None if done.returncode else json.loads(done.stdout)


class Run(NamedTuple):
    log: Path
    seconds: float
    pauses: int
    stopped_ms: float


def read_run(gcsift: Path, log: Path) -> Run:
    report = ask(gcsift, log)
    stalled = (report["stalls"] or {}).get("total_ms") or 0
    return Run(log, float(log.with_suffix(".seconds").read_text()), report["pauses"]["count"],
               report["pauses"]["total_ms"] + stalled)


def usual_runs(gcsift: Path, folder: Path) -> dict[int, Run]:
    """Of each heap's runs, the one with the median time stopped, given their median length."""
    runs = defaultdict(list)
    for log in sorted(folder.glob("*.log")):
        runs[int(log.name[:4])].append(read_run(gcsift, log))
    return {heap: sorted(alike, key=lambda run: run.stopped_ms)[len(alike) // 2]
            ._replace(seconds=statistics.median(run.seconds for run in alike))
            for heap, alike in runs.items()}


def knee(runs: dict[int, Run], concurrent: bool) -> int:
    """The least heap that stops within 1.5 times of the best one, or within 1% of the run."""
    quickest = min(run.seconds for run in runs.values())
    least = min(run.stopped_ms for run in runs.values())

    def good(run: Run) -> bool:
        if concurrent:
            return run.stopped_ms <= least + 10 * quickest and run.seconds <= 1.2 * quickest
        return run.stopped_ms <= max(CLOSE * least, least + 10 * quickest)

    return min(heap for heap in runs if good(runs[heap]))


def judge(gcsift: Path, family: Family, every: dict[int, Run],
          from_slow: bool) -> dict[str, list[float]]:
    """Predicts from the runs that did well, or else from those that lacked room."""
    quickest = min(run.seconds for run in every.values())
    slow = {heap for heap, run in every.items() if run.seconds > SLOW * quickest}
    runs = {heap: run for heap, run in every.items() if heap not in slow}
    # Where a smaller heap did well, it was the machine that was slow.
    spoiled = {heap for heap in slow if heap > min(runs)}
    concurrent = family.collector in ("Z", "Shenandoah")
    bend = knee(runs, concurrent)
    held: dict[str, list[float]] = defaultdict(list)
    for source in slow - spoiled if from_slow else runs:
        others = [f"--xmx={heap}m" for heap in set(family.heaps) - spoiled - {source}]
        answer = ask(gcsift, "size", *others, every[source].log)
        held["Answered"].append(answer is not None)
        if answer is None:
            continue
        # A curve that still falls at the largest heap may have its knee anywhere beyond.
        most = 2 * bend if bend < max(runs) else math.inf
        held["Advice near the knee"].append(
            0.75 * bend <= answer["recommended_heap_bytes"] / MIB <= most)
        for row in answer["sizes"]:
            heap, is_ok = row["heap_bytes"] // MIB, row["verdict"] == "ok"
            if heap not in runs:
                held["Not ok where it failed"].append(not is_ok)
                continue
            held["Ok from the knee up"] += [is_ok] * (heap >= bend)
            run = runs[heap]
            held["Count close"].append(1 / CLOSE <= (row["pause_count"] or 0) / run.pauses <= CLOSE)
            if not concurrent:
                guess, low, high = (row[f"stopped{end}_ms"] or 0 for end in ("", "_low", "_high"))
                held["Time close"].append(1 / CLOSE <= guess / run.stopped_ms <= CLOSE)
                held["Time in the interval"].append(low <= run.stopped_ms <= high)
                held["Width"] += [high / low] if low else []
    return held


def print_row(title: str, held: dict[str, list[float]]) -> None:
    cells = [f"{sum(held[name]):.0f}/{len(held[name])}" if held[name] else "-" for name in SHARES]
    width = f"{statistics.median(held['Width']):.1f}" if held["Width"] else "-"
    print(f"| {title} | {' | '.join(cells)} | {width} |")


SHARES = ["Answered", "Not ok where it failed", "Ok from the knee up", "Count close", "Time close",
          "Time in the interval", "Advice near the knee"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift", type=Path)
    parser.add_argument("--jdks", type=Path, required=True,
                        help="a folder with the JDK homes 8, 11, 17, 21 and 25")
    parser.add_argument("--logs", type=Path, default=Path("build/bench/size"))
    parser.add_argument("--only", default="", help="a pattern for SET/FAMILY")
    parser.add_argument("--record", action="store_true", help="only make the logs that are missing")
    args = parser.parse_args()
    print(f"| | {' | '.join(SHARES)} | High / low |\n|---|" + "--:|" * (len(SHARES) + 1))
    for title, families in SETS.items():
        totals: dict[bool, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for family in families:
            if not re.search(args.only, f"{title}/{family.name}"):
                continue
            if not (args.logs / family.name).exists():
                record(family, args.jdks / str(family.jdk), args.logs)
            if args.record:
                continue
            runs = usual_runs(args.gcsift, args.logs / family.name)
            for from_slow in (False, True):
                held = judge(args.gcsift, family, runs, from_slow)
                if not from_slow:
                    print_row(family.name, held)
                for name, values in held.items():
                    totals[from_slow][name] += values
        for from_slow, total in totals.items():
            print_row(f"**All {title}{', from too small a heap' * from_slow}**", total)


if __name__ == "__main__":
    main()
