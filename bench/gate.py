#!/usr/bin/env python3
"""Records repeated JVM runs, and measures how often `gcsift check --baseline` fails on them."""
import argparse
import random
import subprocess
from pathlib import Path

from jvm import Jvm

RUNS = 20
DRAWS = 300
COMMON = ["-Xms400m", "-Xmx400m", "-Dseconds=4", "-Drate=1000", "-Dlive=40"]
CMS = ["-XX:+UseConcMarkSweepGC", "-Xmn24m", "-XX:+PrintGCDetails"]
VARIANTS: dict[str, list[str]] = {
    "same": [], "twice-the-survivors": ["-Dkept=8"], "few-long": ["-Dchains=3"],
}


def record(jvm: Jvm, folder: Path, flags: list[str], log_flag: str, variants: list[str]) -> None:
    """Variants take turns, so that the machine's moods fall on all alike."""
    for number in range(RUNS):
        for variant in variants:
            log = folder / variant / f"{number}.log"
            log.parent.mkdir(parents=True, exist_ok=True)
            if not log.exists():
                jvm.run([*COMMON, *flags, *VARIANTS[variant], f"{log_flag}{log}"])


def share_failed(gcsift: Path, folder: Path, variant: str, size: int) -> float:
    chance = random.Random(size)
    same, other = sorted((folder / "same").iterdir()), sorted((folder / variant).iterdir())
    failed = 0
    for _ in range(DRAWS):
        baseline = chance.sample(same, size)
        candidate = chance.sample([log for log in other if log not in baseline], size)
        command = [str(gcsift), "check", "--skip=1s", *(f"--baseline={log}" for log in baseline)]
        status = subprocess.run([*command, *candidate], stdout=subprocess.DEVNULL).returncode
        if status > 1:
            raise SystemExit(f"check gave exit {status} on {folder}")
        failed += status
    return failed / DRAWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift", type=Path)
    parser.add_argument("--jdk8", type=Path, required=True, help="home of a JDK 8, for CMS")
    parser.add_argument("--jdk", type=Path, help="home of a JDK 17 or later, with Shenandoah")
    parser.add_argument("--logs", type=Path, default=Path("build/bench/gate"))
    args = parser.parse_args()
    record(Jvm(args.jdk8, args.logs), args.logs / "cms", CMS, "-Xloggc:", list(VARIANTS))
    for name, flag in (("shenandoah", "-XX:+UseShenandoahGC"), ("zgc", "-XX:+UseZGC")):
        record(Jvm(args.jdk, args.logs), args.logs / name, [flag], "-Xlog:gc*:file=", ["same"])
    print("| Collector | Candidate | 5 runs a side | 3 runs | 1 run |\n|---|---|--:|--:|--:|")
    for folder in sorted(args.logs.glob("*/*/")):
        if folder.name in VARIANTS:
            shares = [share_failed(args.gcsift, folder.parent, folder.name, n) for n in (5, 3, 1)]
            cells = " | ".join(f"{share:.1%}" for share in shares)
            print(f"| {folder.parent.name} | {folder.name} | {cells} |")


if __name__ == "__main__":
    main()
