"""Runs the program as a user would. GCSIFT names the binary."""
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/fixtures"
GCSIFT = os.path.abspath(os.environ.get("GCSIFT", ROOT / "build/gcsift"))
YOUNG = "Pause Young (Normal) (G1 Evacuation Pause)"


def fixture(name):
    return (FIXTURES / name).read_bytes()


def needs(*programs):
    """Skips a test, or a class of them, unless these programs are installed."""
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


def at(value, path):
    for key in path.split("."):
        if isinstance(value, list):
            value = len(value) if key == "length" else value[int(key)]
        else:
            value = value[key]
    return value


def pause_line(uptime, gc_id, ms=4.0, title=YOUNG, sizes="50M->10M(256M)"):
    return f"[{uptime:.3f}s][info][gc] GC({gc_id}) {title} {sizes} {ms:.3f}ms\n"


def g1_log(durations, interval=1.0):
    lines = [pause_line((i + 1) * interval, i, ms) for i, ms in enumerate(durations)]
    return "".join(["[0.004s][info][gc] Using G1\n", *lines]).encode()


def wait_for(condition, seconds=30):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("timed out")


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def write(self, name, content):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def gcsift(self, *args, stdin=b"", status=0, **options):
        stdin = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run([GCSIFT, *map(str, args)], input=stdin, capture_output=True,
                              timeout=120, cwd=FIXTURES, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        # A status of None takes any verdict of a check.
        self.assertIn(done.returncode, (0, 1, 3) if status is None else (status,),
                      done.stderr + done.stdout[:2000])
        return done

    def start(self, *command, **options):
        """Starts a program that is stopped when the test ends."""
        process = subprocess.Popen(list(map(str, command)), **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def report(self, *args, **options):
        return json.loads(self.gcsift("--json", *args, **options).stdout)

    def rows(self, *args, **options):
        output = self.gcsift(*args, "--format", "ndjson", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def refused(self, words, *args, **options):
        self.assertIn(words, self.gcsift(*args, status=2, **options).stderr)
