"""However the program ends, the output's folder holds the old file or the new one, and no other."""
import os
import resource
import signal
import subprocess

from harness import GCSIFT, Case, g1_log, pause_line, wait_for


class Endings(Case):
    def start_writing(self, *launcher):
        """Returns a process that has opened its temporary file, and waits for more input."""
        self.out = self.write("out/events.ndjson", "old")
        # Otherwise AddressSanitizer ends the program itself when memory runs out.
        environment = {**os.environ, "ASAN_OPTIONS": "allocator_may_return_null=1"}
        process = self.start(*launcher, GCSIFT, "events", "--threads=1", "-o", self.out,
                             stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                             stderr=subprocess.PIPE, env=environment, bufsize=0)
        process.stdin.write(g1_log([1, 2, 3]))
        wait_for(lambda: len(os.listdir(self.out.parent)) == 2)
        return process

    def files(self):
        return [path.read_text() for path in self.out.parent.iterdir()]

    def test_a_hang_up_leaves_the_old_file(self):
        process = self.start_writing("env", "--default-signal=HUP")
        process.send_signal(signal.SIGHUP)
        self.assertEqual(process.wait(30), -signal.SIGHUP)
        self.assertEqual(self.files(), ["old"])

    def test_under_nohup_a_hang_up_changes_nothing(self):
        process = self.start_writing("nohup")
        process.send_signal(signal.SIGHUP)
        process.communicate(pause_line(4, 3).encode(), 30)
        self.assertEqual(process.returncode, 0)
        self.assertEqual([text.count("\n") for text in self.files()], [4])

    def test_running_out_of_memory_leaves_the_old_file(self):
        process = self.start_writing()
        resource.prlimit(process.pid, resource.RLIMIT_AS, (1, 1))
        jvms = "".join(f"[pod/p{i}/a] " + pause_line(1, 0) for i in range(10_000))
        _, errors = process.communicate(jvms.encode(), 30)
        self.assertEqual((process.returncode, errors), (2, b"gcsift: out of memory\n"))
        self.assertEqual(self.files(), ["old"])
