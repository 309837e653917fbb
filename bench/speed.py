#!/usr/bin/env python3
"""Times gcsift on large logs from a real JVM, beside md5sum and wc -l in the same run."""
import argparse
import json
import random
import re
import shutil
import statistics
import subprocess
import time
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Callable, Iterable

from jvm import Jvm

MIB = 1 << 20
REPEATS = 7
EXPORTED_LINES = 100_000
TIGHT = ["-Xms32m", "-Xmx32m", "-Dseconds=600", "-Dlive=8"]
DECORATED = "-Xlog:gc*,safepoint:file={}:time,uptime,level,tags:filecount=0"
LEGACY = ["-Xloggc:{}", "-XX:+PrintGCDetails", "-XX:+PrintGCDateStamps"]
MODERN_LOGS = {
    "g1": ["-XX:+UseG1GC", "-Xmn2m", DECORATED],
    "serial-terse": ["-XX:+UseSerialGC", "-Xmn1m", "-Xlog:gc:file={}::filecount=0"],
    "zgc": ["-XX:+UseZGC", "-Dlive=2", DECORATED],
}
LEGACY_LOGS = {
    "jdk8-parallel": ["-XX:+UseParallelGC", "-Xmn2m", *LEGACY],
    "jdk8-cms": ["-XX:+UseConcMarkSweepGC", "-Xmn1m", "-XX:+PrintTenuringDistribution", *LEGACY],
    "jdk8-g1": ["-XX:+UseG1GC", "-Xmn2m", *LEGACY],
}
COMMANDS = [
    "report", "report --threads 1", "report --format json", "report --format markdown",
    "report --format html", "report --format prometheus", "check --require 'pauses.max<1h'",
    "timeline", "timeline --format json", "timeline --format ndjson --step 1s",
    "timeline --format csv", "timeline --format openmetrics",
    "events", "events --format csv", "events --format text", "size",
]
BIRTH = datetime(2026, 5, 1, 10)
UPTIME = re.compile(r"\[(\d+\.\d+)s]")


def make_log(jvm: Jvm, path: Path, flags: list[str], size: int) -> None:
    if path.exists():
        return
    growing = path.with_suffix(".growing")
    process = jvm.start([*TIGHT, *(flag.format(growing) for flag in flags)])
    while process.poll() is None and not (growing.exists() and growing.stat().st_size > size):
        time.sleep(0.1)
    process.terminate()
    process.wait()
    growing.rename(path)


def stamp(line: str) -> str:
    """A wrapper's clock keeps pace with the JVM's. Beside a log's own dates it is not used."""
    uptime = UPTIME.search(line)
    received = BIRTH + timedelta(seconds=float(uptime[1]) if uptime else 0)
    return received.isoformat(timespec="microseconds") + "789Z"


def docker(line: str) -> str:
    record = {"log": line, "stream": "stdout", "time": stamp(line)}
    return json.dumps(record, separators=(",", ":")).replace(">", "\\u003e") + "\n"


def cri(line: str) -> str:
    return f"{stamp(line)} stdout F {line}"


def shipped(line: str) -> str:
    """As Filebeat writes it."""
    return json.dumps({"@timestamp": stamp(line), "message": line.rstrip("\n"), "stream": "stdout",
                       "kubernetes": {"pod": {"name": "api-1"}, "namespace": "shop"}}) + "\n"


def amid_application_output(line: str) -> str:
    """No two of these lines have the same shape."""
    request = f"trace={random.getrandbits(64):016x} GET /orders/{random.getrandbits(20)}"
    return f"2026-05-01 10:00:00.123 INFO [http-{random.getrandbits(5)}] {request} 200\n{line}"


def rewritten(log: Path, change: Callable[[str], str], most: int | None = None) -> Path:
    path = log.with_suffix(".rewritten")
    with log.open() as lines, path.open("w") as out:
        out.writelines(map(change, islice(lines, most)))
    return path


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                   check=True)
    return time.perf_counter() - start


def ratio(command: str, yardstick: str) -> str:
    """The two take turns, so that a busy moment falls on both."""
    return f"{statistics.median(seconds(command) / seconds(yardstick) for _ in range(REPEATS)):.2f}"


def peak_mib(command: str) -> str:
    done = subprocess.run(f"/usr/bin/time -f %M {command}", shell=True, check=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return f"{int(done.stderr.split()[-1]) / 1024:.1f}"


def measure(gcsift: Path, log: Path) -> dict[str, str]:
    md5sum = f"md5sum {log}"
    cells = {"size, MiB": f"{log.stat().st_size / MIB:.0f}"}
    cells["`wc -l`"] = ratio(f"wc -l {log}", md5sum)
    has_dates = json.loads(subprocess.check_output([gcsift, "--json", log]))["start_time"]
    for command in COMMANDS:
        runs = has_dates or "openmetrics" not in command
        allowed = " || [ $? = 3 ]" if command.startswith(("check", "size")) else ""
        cells[f"`{command}`"] = ratio(f"{gcsift} {command} {log}{allowed}", md5sum) if runs else "-"
    cells["`compare`, against `md5sum` twice"] = ratio(f"{gcsift} compare {log} {log}",
                                                       f"{md5sum} {log}")
    alone = f"{gcsift} --threads 1 {log}"
    cells["two of `--threads 1` at once, against one"] = ratio(f"{alone} & {alone}; wait", alone)
    cells["pipe, against `md5sum` from a pipe"] = ratio(f"cat {log} | {gcsift}",
                                                        f"cat {log} | md5sum")
    for name, change in (("Docker JSON", docker), ("CRI", cri),
                         ("half application output", amid_application_output)):
        other = rewritten(log, change)
        cells[f"{name}, against `md5sum` of that"] = ratio(f"{gcsift} {other}", f"md5sum {other}")
        other.unlink()
    other = rewritten(log, shipped, EXPORTED_LINES)
    cells["Filebeat's JSON, against `md5sum` of that"] = ratio(f"{gcsift} {other}",
                                                               f"md5sum {other}")
    other.unlink()
    for tool in ("gzip", "zstd"):
        packed = log.with_suffix(f".{tool}")
        subprocess.run(f"{tool} -c {log} > {packed}", shell=True, check=True)
        cells[f"{tool}, against `{tool} -dc` plus `report`"] = ratio(
            f"{gcsift} {packed}", f"{tool} -dc < {packed}; {gcsift} {log}")
        packed.unlink()
    for command in ("report --format json", "report --format html", "events"):
        cells[f"peak MiB, `{command}`"] = peak_mib(f"{gcsift} {command} {log}")
    return cells


def write_continued(path: Path, pauses: int, seed: int) -> None:
    """One run of any length: a JVM would take too long to write a gigabyte."""
    chance = random.Random(seed)
    with path.open("w") as out:
        out.write("[0.004s][info][gc] Using G1\n")
        for i in range(pauses):
            out.write(f"[{1 + i / 20:.3f}s][info][gc] GC({i}) Pause Young (Normal) (G1 Evacuation "
                      f"Pause) {chance.randint(80, 120)}M->{chance.randint(20, 40)}M(256M) "
                      f"{chance.lognormvariate(1, 0.5):.3f}ms\n")


def scaling(gcsift: Path, folder: Path) -> Iterable[tuple[str, str]]:
    folder.mkdir(exist_ok=True)
    for name, pauses in (("tiny", 200), ("small", 1_000_000), ("large", 10_000_000)):
        write_continued(folder / name, pauses, 0)
    best = min(seconds(f"exec {gcsift} {folder}/tiny") for _ in range(50))
    yield "a 20 KB log, start to exit", f"{best * 1000:.1f} ms"
    for name, size in (("small", "100 MB"), ("large", "1 GB")):
        yield f"peak memory, {size}", peak_mib(f"{gcsift} --json {folder}/{name}") + " MiB"
    yield "ten times the bytes", ratio(f"{gcsift} {folder}/large", f"{gcsift} {folder}/small")
    for count in (300, 3000):
        (folder / str(count)).mkdir(exist_ok=True)
        for seed in range(count):
            write_continued(folder / str(count) / f"{seed}.log", 500, seed)
        subprocess.run(f"cat {folder}/{count}/* > {folder}/{count}.runs", shell=True, check=True)
    yield "ten times the files", ratio(f"{gcsift} {folder}/3000", f"{gcsift} {folder}/300")
    yield "ten times the runs", ratio(f"{gcsift} {folder}/3000.runs", f"{gcsift} {folder}/300.runs")
    yield "3,000 files, against `md5sum`", ratio(f"{gcsift} {folder}/3000",
                                                 f"md5sum {folder}/3000/*")
    yield "3,000 files, against one thread", ratio(f"{gcsift} {folder}/3000",
                                                   f"{gcsift} --threads 1 {folder}/3000")
    few, many = (float(peak_mib(f"{gcsift} {folder}/{count}")) for count in (300, 3000))
    yield "memory for each run of a fleet", f"{(many - few) * 1024 / 2700:.0f} KiB"
    shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift", type=Path)
    parser.add_argument("--jdk", type=Path, help="home of a JDK 17 or later, for unified logs")
    parser.add_argument("--jdk8", type=Path, help="home of a JDK 8, for legacy logs")
    parser.add_argument("--mib", type=int, default=40, help="size of each log")
    parser.add_argument("--logs", type=Path, default=Path("build/bench/speed"),
                        help="where logs are made and kept; any *.log put there is timed too")
    args = parser.parse_args()
    random.seed(1)
    for home, logs in ((args.jdk, MODERN_LOGS), (args.jdk8, LEGACY_LOGS)):
        for name, flags in logs.items() if home else ():
            make_log(Jvm(home, args.logs), args.logs / f"{name}.log", flags, args.mib * MIB)
    columns = {log.stem: measure(args.gcsift, log) for log in sorted(args.logs.glob("*.log"))}
    if not columns:
        parser.error(f"no logs in {args.logs}: give --jdk or --jdk8, or put some there")
    print(f"| Time against `md5sum` | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(cells[row] for cells in columns.values())} |")
    print("\n| Scaling | |\n|---|--:|")
    for what, figure in scaling(args.gcsift, args.logs / "scaling"):
        print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
