"""The generated completions, in each shell."""
import os
import pty
import subprocess
from pathlib import Path

from harness import GCSIFT, Case, needs, wait_for

# What is typed after "gcsift ", and what Tab makes of its last word.
COMPLETED = {
    "ti": "timeline",
    "servi": "service.log",
    "events ser": "service.log",
    "--det": "--details",
    "events --min": "--min-duration",
    "--json timeline --st": "--step",
    "--format pr": "prometheus",
    "--format=ht": "--format=html",
    "events --format c": "csv",
    "timeline --format o": "openmetrics",
    "events --type co": "concurrent",
    "events --type pause,st": "pause,stall",
    "check --fail-on w": "warning",
    "check --require longest": "longest_stop",
    "check --baseline ser": "service.log",
    "-o ser": "service.log",
    "--completions z": "zsh",
}
# These belong to another command, or take no file.
LEFT_ALONE = ["events --det", "--min", "check --fol", "events --format ht", "--since ser"]


class Completions(Case):
    def setUp(self):
        super().setUp()
        self.folder = self.write("work/service.log", "").parent
        self.environment = {"PATH": f"{Path(GCSIFT).parent}:{os.environ['PATH']}",
                            "HOME": self.scratch, "TERM": "dumb"}

    def script(self, shell, name):
        return self.write(name, self.gcsift("--completions", shell).stdout)

    def assert_completes(self, complete):
        expected = {**COMPLETED, **{typed: typed.split()[-1] for typed in LEFT_ALONE}}
        # Zsh goes on to the "=" or "," that may follow.
        self.assertEqual({typed: complete(typed).rstrip("=,") for typed in expected}, expected)

    def at_a_prompt(self, setup, *shell):
        """Starts a shell on a terminal. Returns a function that types a line there, and Tab."""
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.set_blocking(keyboard, False)
        self.start(*shell, stdin=terminal, stdout=terminal, stderr=terminal, cwd=self.folder,
                   env=self.environment, start_new_session=True)
        answer = self.scratch / "answer"

        def enter(keys):
            os.write(keyboard, f"{keys}\n".encode())
            screen = bytearray()

            def is_back_at_the_prompt():
                try:
                    screen.extend(os.read(keyboard, 65536))
                except BlockingIOError:
                    pass
                return b"ready>" in screen.partition(b"finished")[2]
            wait_for(is_back_at_the_prompt)

        def complete(typed):
            # Ctrl-A and Ctrl-E move to the start and the end of the line.
            enter(f"gcsift {typed}\t\x01echo \x05 >../answer; echo fini''shed")
            return answer.read_text().split()[-1]
        enter(f"{setup}; PS1='ready> '; echo fini''shed")
        return complete

    def test_bash(self):
        setup = f"source {self.script('bash', 'gcsift.bash')}"
        self.assert_completes(self.at_a_prompt(setup, "bash", "--norc", "-i"))

    @needs("zsh")
    def test_zsh(self):
        folder = self.script("zsh", "functions/_gcsift").parent
        setup = f"bindkey -e; fpath=({folder} $fpath); autoload compinit; compinit -u -D"
        self.assert_completes(self.at_a_prompt(setup, "zsh", "-f", "-i"))

    @needs("fish")
    def test_fish(self):
        program = f"source {self.script('fish', 'gcsift.fish')}; complete -C $argv[1]"

        def complete(typed):
            offers = subprocess.run(["fish", "--no-config", "-c", program, f"gcsift {typed}"],
                                    cwd=self.folder, env=self.environment, text=True,
                                    capture_output=True, check=True).stdout.splitlines()
            # Fish also offers words that merely hold the typed letters.
            word = typed.split()[-1]
            names = [offer.split("\t")[0] for offer in offers if offer.startswith(word)]
            return os.path.commonprefix(names) or word
        self.assert_completes(complete)

    def test_another_shell_is_refused(self):
        self.refused('"csh" is not one of bash, zsh, fish', "--completions", "csh")
