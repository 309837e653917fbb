"""Runs the Churn workload on a real JVM."""
import subprocess
from pathlib import Path
from typing import Sequence

SOURCE = Path(__file__).with_name("Churn.java")


class Jvm:
    def __init__(self, home: Path | None, folder: Path) -> None:
        """Without a home, the java on the PATH is used."""
        self.prefix = f"{home}/bin/" if home else ""
        self.classes = folder / "classes"
        self.classes.mkdir(parents=True, exist_ok=True)
        subprocess.run([self.prefix + "javac", "-d", self.classes, SOURCE], check=True)

    def start(self, flags: Sequence[str]) -> "subprocess.Popen[bytes]":
        command = [self.prefix + "java", *flags, "-cp", str(self.classes), "Churn"]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def run(self, flags: Sequence[str]) -> None:
        if self.start(flags).wait():
            raise SystemExit(f"java failed with {' '.join(flags)}")
