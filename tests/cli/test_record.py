"""`record`, with a script in the JVM's place. tests/peers/ has it with a real one."""
import os
import shlex
import signal
import subprocess
import sys

from harness import FIXTURES, GCSIFT, Case, wait_for

# Arguments: the Java version, and the command line.
JAVA = r'''
import os, re, shutil, sys, time
version, *arguments = sys.argv[1:]
options = os.environ["JAVA_TOOL_OPTIONS"]
launcher = os.environ.get("JDK_JAVA_OPTIONS", "") * (version != "1.8" and arguments != ["Javac"])
if launcher:
    print("NOTE: Picked up JDK_JAVA_OPTIONS:", launcher, file=sys.stderr)
print("Picked up JAVA_TOOL_OPTIONS:", options, file=sys.stderr)
assert version != "1.8" or "-Xlog:" not in options
assert version == "1.8" or "PrintReferenceGC" not in options or "IgnoreUnrecognized" in launcher
options = " ".join([options, launcher, *(word for word in arguments if word.startswith("-X"))])
pid, command = os.getpid(), " ".join(word for word in arguments if not word.startswith("-X"))
with open(re.search(r"LogFile=(\S+)", options)[1].replace("%p", f"pid{pid}"), "w") as log:
    log.write(f"<hotspot_log process='{pid}' time_ms='{time.time() * 1000:.0f}'>\n<args>\n"
              f"{options} \n</args>\n<command>\n{command}\n</command>\n"
              f"java.vm.specification.version={version}\n")
if version != "1.8":
    for path in re.findall("file=([^:]+)", options):
        shutil.copyfile("jdk21-g1.log", path.replace("%p", str(pid)))
elif paths := re.findall(r"-Xloggc:(\S+)", options):
    shutil.copyfile("jdk8-cms.log", paths[-1].replace("%p", f"pid{pid}").replace("%t", "now"))
print(command, flush=True)
time.sleep(60 * (command == "Daemon"))
'''


class Record(Case):
    def setUp(self):
        super().setUp()
        self.java = shlex.join([sys.executable, "-S", str(self.write("java.py", JAVA))])
        self.runs, self.temporary = self.scratch / "my runs", self.scratch / "tmp"
        self.temporary.mkdir()
        self.environment = {"PATH": os.environ["PATH"], "TMPDIR": str(self.temporary)}

    def record(self, *args, status=0):
        done = self.gcsift("record", "-o", self.runs, *args, status=status, env=self.environment)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return done

    def kept(self):
        return sorted(str(path.relative_to(self.runs)) for path in self.runs.glob("*/*"))

    def test_commands_take_turns_and_keep_their_output(self):
        self.environment["JAVA_TOOL_OPTIONS"] = "-Down=1"
        done = self.record("--runs", 2, f"main={self.java} 21 old-1.2.jar; printf .",
                           f"pr={self.java} 21 org.example.Load 2>&1")
        own = "Picked up JAVA_TOOL_OPTIONS: -Down=1\n"
        self.assertEqual(done.stdout, f"old-1.2.jar\n.{own}org.example.Load\n" * 2)
        self.assertIn(f"gcsift: run 2 of 2: main\n{own}gcsift: run 2 of 2: pr\n", done.stderr)
        self.assertEqual(self.kept(), ["main/run1.jvm-old.log", "main/run2.jvm-old.log",
                                       "pr/run1.jvm-Load.log", "pr/run2.jvm-Load.log"])
        self.gcsift("check", "--baseline", self.runs / "main", self.runs / "pr")

    def test_several_jvms_are_named(self):
        self.record("--runs", 1, f"a={self.java} 21 Build.java; {self.java} 21 '/a b/boot17.jar' x;"
                                 f"{self.java} 21 /tmp/boot99.jar")
        self.assertEqual(self.kept(), [f"a/run1.jvm-{role}.log"
                                       for role in ("Build", "boot-2", "boot")])

    def test_jdk_8_takes_one_more_run(self):
        self.assertEqual(self.record("--runs", 2, f"a={self.java} 1.8 Old").stdout, "Old\n" * 3)
        self.assertEqual(self.kept(), ["a/run1.jvm-Old.log", "a/run2.jvm-Old.log"])

    def test_jdk_8_logs_finer_details_only_where_no_later_jdk_would_refuse_them(self):
        old = f'{self.java} 1.8 Old; echo "$JAVA_TOOL_OPTIONS" >>{self.scratch}/'
        self.record("--runs", 1, f"a={old}a", f"b={old}b; {self.java} 21 New")
        self.assertEqual(["PrintReferenceGC" in (self.scratch / name).read_text() for name in "ab"],
                         [True, False])

    def test_a_later_jdk_that_turns_up_beside_jdk_8_still_starts(self):
        calls = self.scratch / "calls"
        done = self.record("--runs", 2, f"a={self.java} 1.8 Old; echo >>{calls}; "
                                        f"[ $(wc -l <{calls}) -lt 3 ] || {self.java} 21 New")
        self.assertEqual(done.stdout, "Old\n" * 2 + "Old\nNew\n" * 2)
        self.assertIn("a/run2.jvm-New.log", self.kept())

    def test_another_launcher_takes_one_more_run_unless_jdk_8_would_not_start(self):
        both = f"{self.java} 21 Javac; {self.java}"
        done = self.record("--runs", 1, f"a={both} 21 App", f"b={both} 1.8 Old")
        self.assertEqual(done.stdout, "Javac\nApp\n" * 2 + "Javac\nOld\n" * 2)
        self.assertEqual(self.kept(),
                         ["a/run1.jvm-App.log", "a/run1.jvm-Javac.log", "b/run1.jvm-Old.log"])
        self.assertIn("b: the JVM of Javac wrote no GC log", done.stderr)

    def test_jdk_8_keeps_its_own_log(self):
        done = self.record("--runs", 1, f"a={self.java} 1.8 -Xloggc:{self.scratch}/gc-%p.log Old")
        own, = self.scratch.glob("gc-*.log")
        self.assertEqual((done.stdout, (self.runs / self.kept()[0]).read_bytes()),
                         ("Old\n", own.read_bytes()))
        done = self.record(f"b={self.java} 1.8 -Xloggc:{self.scratch}/%t.log Old", status=2)
        self.assertIn("only one GC log", done.stderr)

    def test_failures_are_errors(self):
        for name, command, words in (("a", f"{self.java} 21 App; exit 7", "exit status 7"),
                                     ("b", "true", "started no HotSpot JVM"),
                                     ("c", "kill -9 $$", "signal 9")):
            self.assertRegex(self.record(f"{name}={command}", status=2).stderr,
                             f"{name}, run 1: .*{words}")
        self.assertEqual(self.kept(), ["a.failed/run1.jvm-App.log"])

    def test_a_jvm_that_is_left_running_is_an_error(self):
        pid = self.scratch / "pid"
        done = self.record(f"a={{ {self.java} 21 Daemon & echo $! >{pid}; }} | head -1", status=2)
        os.kill(int(pid.read_text()), signal.SIGKILL)
        self.assertIn("left a JVM running (Daemon", done.stderr)

    def test_an_interrupt_leaves_nothing_behind(self):
        process = self.start(GCSIFT, "record", "-o", self.runs, f"a=exec {self.java} 21 Daemon",
                             env=self.environment, cwd=FIXTURES, stdout=subprocess.PIPE,
                             stderr=subprocess.PIPE)
        wait_for(process.stdout.readline)
        process.terminate()
        self.assertIn(b"interrupted", process.communicate()[1])
        self.assertEqual((process.returncode, list(self.temporary.iterdir())), (2, []))

    def test_mistakes_are_refused_before_anything_runs(self):
        self.write("my runs/old/1.log", "kept")
        for words, *args in (("NAME=COMMAND", "java -Dx=1"), ("NAME=COMMAND", "../up=true"),
                             ("given twice", "a=true"), ("not empty", "old=true"),
                             ("from 1 to 1000", "--runs", "0")):
            done = self.record("a=echo ran", *args, status=2)
            self.assertEqual((words in done.stderr, done.stdout), (True, ""))
        self.refused("-o FOLDER", "record", "a=true")
