"""Usage: serve.py GCSIFT scrape|soak|noise

Measures `gcsift serve` on generated logs, on loopback. docs/performance.md has the figures.
"""
import argparse
import contextlib
import os
import re
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

G1_LOG = Path(__file__).resolve().parents[1] / "tests/fixtures/jdk21-g1.log"
PAUSES_A_FILE = 3


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]", port: int) -> None:
        self.process, self.port = process, port

    def get(self, path: str) -> bytes:
        with socket.create_connection(("127.0.0.1", self.port)) as client:
            client.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
            return b"".join(iter(lambda: client.recv(1 << 22), b""))

    def total(self, name: str) -> int:
        pattern = rf"\ngcsift_{name}(?:{{.*}})? (\d+)".encode()
        return sum(map(int, re.findall(pattern, self.get("/metrics"))))

    def mib(self, key: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(key + r":\s*(\d+)", status)[0]) / 1024

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def cpu_percent(self, work: Callable[[], object]) -> float:
        def used() -> int:
            return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0])
        before, start = used(), time.monotonic_ns()
        work()
        return 100 * (used() - before) / (time.monotonic_ns() - start)


def wait_until(condition: Callable[[], object], pause: float = 0.2) -> None:
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError):
            if condition():
                return
        time.sleep(pause)
    raise SystemExit("the server never showed what was written")


@contextlib.contextmanager
def serving(gcsift: str, folder: Path) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([gcsift, "serve", "--listen", f"127.0.0.1:{port}", str(folder)],
                          stderr=subprocess.DEVNULL) as process:
        try:
            server = Server(process, port)
            wait_until(lambda: server.get("/healthz"))
            yield server
        finally:
            process.terminate()


def append(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(text)


def pod(folder: Path, number: int) -> Path:
    return folder / f"shop_api-7d9f8c6b54-{number:05}_0b5c1a52-77aa-4f0e-9d61-{number:012}/app"


def pauses(first: int, jvm: int, turn: int) -> str:
    """A JVM's first lines if `first` is 0, and else a later file's."""
    decorators = f"[{1000 + turn}][{1001 + turn}]" if jvm % 4 == 1 else ""
    return f"[0.004s]{decorators}[info][gc] Using G1\n" * (first == 0) + "".join(
        f"[{0.1 * (i + 1):.3f}s]{decorators}[info][gc] GC({i}) Pause Young (Normal) "
        f"(G1 Evacuation Pause) 50M->10M(256M) {2 + i + turn / 1000:.3f}ms\n"
        for i in range(first, first + PAUSES_A_FILE))


def scrape(server: Server, folder: Path, jvms: int = 1000) -> None:
    log = re.sub(r"^\[20[^]]*\]", "", G1_LOG.read_text(), flags=re.M)
    for number in range(jvms):
        append(pod(folder, number) / "0.log", log)
    wait_until(lambda: server.total("jvms") == jvms)
    time.sleep(3)
    times = []
    for _ in range(21):
        start = time.perf_counter()
        body = server.get("/metrics")
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.1)
    lines = body.count(b"\n")
    print(f"{jvms} JVMs: {lines} lines, {len(body) / 1e6:.1f} MB; a scrape takes "
          f"{statistics.median(times):.0f} ms (median), {max(times):.0f} ms (most)")
    print(f"{server.mib():.0f} MiB resident, {server.mib('VmHWM'):.0f} MiB at the peak; idle, "
          f"{server.cpu_percent(lambda: time.sleep(5)):.1f}% of a core")
    for path in ("/", "/report.json"):
        start = time.perf_counter()
        body = server.get(path)
        print(f"{path}: {len(body) / 1e6:.1f} MB in {time.perf_counter() - start:.2f} s")
    delays = []
    for number in range(jvms, jvms + 10):
        append(pod(folder, number) / "0.log", log)
        start = time.perf_counter()
        wait_until(lambda: f"gcsift_jvms {number + 1}\n".encode() in server.get("/metrics"), 0.05)
        delays.append(time.perf_counter() - start)
    print(f"a new log shows within {max(delays):.2f} s")


def noise(server: Server, folder: Path, files: int = 1000, busy: int = 100) -> None:
    line = '10.0.0.7 - - [01/May/2026:10:00:00 +0000] "GET /cart/4711 HTTP/1.1" 200 512 "-" "-"\n'
    for number in range(files):
        append(pod(folder, number) / "0.log", line * 100)
    time.sleep(4)

    def write() -> None:
        for _ in range(50):
            for number in range(busy):
                append(pod(folder, number) / "0.log", line * (20_000 // len(line)))
            time.sleep(0.2)
    print(f"{files} other logs: {server.cpu_percent(lambda: time.sleep(5)):.1f}% of a core idle, "
          f"{server.cpu_percent(write):.1f}% while they grow by 10 MB/s; {server.mib():.0f} MiB")


def restart(folder: Path, jvm: int, turn: int) -> Path:
    """Starts a JVM's log in one of four ways, and clears up as its host would."""
    place = pod(folder, jvm)
    names = ["gc.log", "gc.log", f"{turn}.log", f"gc-{1000 + turn}.log"]
    log = place / names[jvm % 4]
    if jvm % 4 > 1:
        for old in place.glob(f"{turn - 2}.log*" if jvm % 4 == 2 else f"gc-{998 + turn}.log*"):
            old.unlink()
    elif log.exists():
        log.rename(f"{log}.1")
    append(log, pauses(0, jvm, turn))
    return log


def soak(server: Server, folder: Path, jvms: int = 200, turns: int = 501) -> None:
    print("restarts  rotations  resident MiB  descriptors")
    for turn in range(turns):
        for jvm in range(jvms):
            log = restart(folder, jvm, turn)
            log.rename(f"{log}.0")
            append(log, pauses(PAUSES_A_FILE, jvm, turn))
        written = 2 * PAUSES_A_FILE * jvms * (turn + 1)
        wait_until(lambda: server.total("pause_seconds_count") == written)
        if turn % 50 == 0:
            print(f"{server.total('restarts_total'):8} {jvms * (turn + 1):10} {server.mib():13.1f} "
                  f"{server.descriptors():12}", flush=True)
    for place in folder.iterdir():
        shutil.rmtree(place)
    wait_until(lambda: server.total("jvms") == 0)
    print(f"all {server.total('pause_seconds_count')} of {written} pauses were counted")


def main() -> None:
    benchmarks: dict[str, Callable[[Server, Path], None]] = {
        "scrape": scrape, "soak": soak, "noise": noise}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcsift")
    parser.add_argument("benchmark", choices=benchmarks)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        with serving(arguments.gcsift, Path(scratch)) as server:
            benchmarks[arguments.benchmark](server, Path(scratch))


if __name__ == "__main__":
    main()
