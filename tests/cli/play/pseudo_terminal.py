"""What the tests of the lines and of the screen share."""

import os
import re
import signal
import subprocess
import sys

import pytest


class PseudoTerminal:
    """`go9` in a process of its own, on a terminal of 80×24."""

    def __init__(self, arguments, environment):
        pty, self.termios = pytest.importorskip("pty"), pytest.importorskip("termios")
        self.keys, self.tty = pty.openpty()
        self.termios.tcsetwinsize(self.tty, (24, 80))
        self.modes = self.termios.tcgetattr(self.tty)
        settings = {"TERM": "xterm", "NO_COLOR": "", "LC_ALL": "C.UTF-8", "PYTHONUTF8": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "go9", *arguments],
            stdin=self.tty,
            stdout=self.tty,
            stderr=self.tty,
            env={**os.environ, **settings, "INPUTRC": os.devnull, **environment},
            # A test run in the background would hand down that Ctrl-C is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def press(self, keys):
        os.write(self.keys, keys.encode())

    def assert_it_ends(self, status):
        """And leaves the terminal's modes as they were."""
        assert self.process.wait(60) == status
        assert self.termios.tcgetattr(self.tty) == self.modes

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keys)
        os.close(self.tty)


def without_escapes(text):
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\r", "", text)
