"""Keeps the store's processes running, and stops them all together."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from core.processes import child_environment

_GRACE_SECONDS = 3
_LONGEST_PAUSE_SECONDS = 30
_PR_SET_PDEATHSIG = 1
# `up` says this once, in a line. Each Celery worker would take eight.
_ROOT_WARNING = "ignore:You're running the worker with superuser"

logger = logging.getLogger(__name__)


@dataclass
class _Child:
    name: str
    command: list[str]
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    pause: float = 0

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            self.command,
            env=child_environment(CELERY_SKIP_CHECKS="1", PYTHONWARNINGS=_ROOT_WARNING),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # only chatter; errors go to standard error
            # Ctrl-C reaches only us, and we stop the children in good order.
            start_new_session=True,
            preexec_fn=_stop_with_parent,
        )

    def revive_if_dead(self) -> None:
        if self.process and self.process.poll() is not None:
            logger.error(
                "The %s ended with status %s; restarting it", self.name, self.process.poll()
            )
            self.kill()
            crashed_at_once = time.monotonic() - self.started < self.pause + 10
            self.pause = min(2 * self.pause + 1, _LONGEST_PAUSE_SECONDS) if crashed_at_once else 0
        if not self.process and time.monotonic() >= self.started + self.pause:
            self.start()

    def kill(self) -> None:
        """Its whole process group, so that no worker or training is left behind."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


def _stop_with_parent() -> None:
    if sys.platform == "linux":  # so that even `kill -9` of us leaves no server running
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


class Supervisor:
    def __init__(self) -> None:
        self._children: list[_Child] = []

    def start(self, name: str, command: list[str]) -> None:
        self._children.append(child := _Child(name, command))
        child.start()

    def watch(self, *, until: Callable[[], bool] = lambda: False) -> None:
        while not until():
            time.sleep(0.2)
            for child in self._children:
                child.revive_if_dead()

    def stop(self) -> None:
        """A job that is cut off here is taken up again after the next start."""
        running = [child.process for child in self._children if child.process]
        deadline = time.monotonic() + _GRACE_SECONDS
        try:
            for process in running:
                process.terminate()
            for process in running:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))
        finally:
            for child in self._children:
                child.kill()
