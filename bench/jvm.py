"""Runs one of the workloads in this folder on a real JVM."""
import subprocess
from pathlib import Path
from typing import Sequence


class Jvm:
    def __init__(self, home: Path | None, folder: Path, program: str = "Churn") -> None:
        """Without a home, the java on the PATH is used."""
        self.prefix = f"{home}/bin/" if home else ""
        self.program = program
        self.classes = folder / "classes"
        self.classes.mkdir(parents=True, exist_ok=True)
        source = Path(__file__).with_name(f"{program}.java")
        subprocess.run([self.prefix + "javac", "-d", self.classes, source], check=True)

    def start(self, flags: Sequence[str]) -> "subprocess.Popen[bytes]":
        command = [self.prefix + "java", *flags, "-cp", str(self.classes), self.program]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def run(self, flags: Sequence[str]) -> None:
        if self.start(flags).wait():
            raise SystemExit(f"java failed with {' '.join(flags)}")
