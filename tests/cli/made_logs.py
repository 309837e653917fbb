"""Small logs, made to order, for the tests of reasons and findings."""
from harness import YOUNG, pause_line

FULL = "Pause Full (Allocation Failure)"


def header(collector="G1", version="21.0.4", heap="1000M", more=()):
    settings = [f"Version: {version}+7 (release)", f"Heap Max Capacity: {heap}", *more]
    return (f"[0.004s][info][gc] Using {collector}\n"
            + "".join(f"[0.005s][info][gc,init] {setting}\n" for setting in settings))


def pause(at, gc_id, ms=4.0, title=YOUNG, sizes="50M->10M(1000M)", inside=(), cpu=None):
    """A unified pause that ends at `at`. `cpu` is its user and sys time, in milliseconds."""
    tag = f"[info][gc] GC({gc_id})"
    text = f"[{at - ms / 1000:.3f}s]{tag} {title}\n"
    text += "".join(f"[{at:.3f}s]{tag} {line}\n" for line in inside)
    text += pause_line(at, gc_id, ms, title, sizes)
    if cpu:
        text += (f"[{at:.3f}s]{tag} User={cpu[0] / 1000:.2f}s Sys={cpu[1] / 1000:.2f}s "
                 f"Real={ms / 1000:.2f}s\n")
    return text


def pauses(count, every=10.0, first=0, **options):
    return "".join(pause((i + 1) * every, i, **options) for i in range(first, first + count))


def worker_phase(name, ms):
    return f"    {name} (ms): Min: {ms}, Avg: {ms}, Max: {ms}, Diff: 0.0, Sum: 1.0, Workers: 2"


def line(at, text):
    return f"[{at:.3f}s][info][gc] {text}\n"


def safepoint(at, name, reach_ms, held_ms):
    reach, held = round(reach_ms * 1e6), round(held_ms * 1e6)
    return (f'[{at:.3f}s][info][safepoint] Safepoint "{name}", Time since last: 1 ns, Reaching '
            f"safepoint: {reach} ns, At safepoint: {held} ns, Total: {reach + held} ns\n")


def banner(version="1.8.0_302-b08", flags=""):
    return (f"OpenJDK 64-Bit Server VM (25.302-b08) for linux-amd64 JRE ({version}), built on x\n"
            f"CommandLine flags: {flags} -XX:+PrintGC\n")


def old_full(at, ms=300, old=100, capacity=2000, perm=40, cause="", space="ParOldGen"):
    """A full collection of JDK 7. Sizes are in MiB."""
    return (f"{at:.3f}: [Full GC{cause} [PSYoungGen: 1M->0M(300M)] [{space}: {old}M->50M"
            f"({capacity}M)] {old + 1}M->50M({capacity + 300}M) [PSPermGen: {perm}M->30M(100M)], "
            f"{ms / 1000:.7f} secs]\n")


def parnew(at, before, after, promoted, old=100, ms=10):
    """Eden is 800 MiB and a survivor space 100; `before` is what the last collection left."""
    return (f"{at:.3f}: [GC (Allocation Failure) [ParNew: {800 + before}M->{after}M(900M), "
            f"0.0100000 secs] {800 + before + old}M->{after + old + promoted}M(8000M), "
            f"{ms / 1000:.7f} secs]\n")


def remark(at, rescan_ms, references_ms=0.0):
    return (f"{at:.3f}: [GC (CMS Final Remark) [YG occupancy: 120 K (613 K)][Rescan (parallel) , "
            f"{rescan_ms / 1000:.7f} secs][weak refs processing, {references_ms / 1000:.7f} secs]"
            f"[1 CMS-remark: 2500K(3512K)] 2620K(4126K), "
            f"{(rescan_ms + references_ms) / 1000:.7f} secs]\n")


def clocks_going_back():
    """A pause a minute from 01:50 to 03:10, with the hour from 02:00 twice. One is very long."""
    text = ""
    for minute in range(1, 141):
        hour, rest = divmod(110 + minute - 60 * (minute >= 70), 60)
        text += (f"[2026-10-25T{hour:02}:{rest:02}:00.000+0{1 + (minute < 70)}00]"
                 + pause_line(60 * minute, minute, 3000 if minute == 135 else 4))
    return text
