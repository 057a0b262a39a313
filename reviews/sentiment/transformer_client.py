"""Starts `transformer_process` when it is first needed, and talks to it."""

import json
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext_noop

from core.processes import child_environment, python_command

# Far more than the model reads of either end.
_CHARACTERS_OF_AN_END = 1500
_PROBLEM_CHARACTERS = 400
_QUIET_LIBRARIES = {
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # or the hub would be asked to convert a pickle
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
    "TRANSFORMERS_VERBOSITY": "error",
}


class TransformerError(Exception):
    """The model cannot be had, or failed. The message says why."""


class TransformerClient:
    def __init__(self, name: str) -> None:
        self._name = name
        self._process: subprocess.Popen[str] | None = None
        self.device = ""

    def evidence(self, texts: Sequence[str]) -> list[list[float]]:
        process = self._process = self._process or self._start()
        assert process.stdout
        with suppress(BrokenPipeError):  # its last words say why
            print(json.dumps([_ends_of(text) for text in texts]), file=process.stdin, flush=True)
        if not (line := process.stdout.readline()).endswith("\n"):
            raise TransformerError(_cause_of_death(process.wait()))
        answer = json.loads(line)
        if "problem" in answer:
            raise TransformerError(" ".join(answer["problem"].split())[:_PROBLEM_CHARACTERS])
        self.device = answer["device"]
        return list(answer["evidence"])

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()

    def _start(self) -> "subprocess.Popen[str]":
        folder = Path(self._name)
        if folder.is_absolute() and not folder.is_dir():
            raise TransformerError(gettext_noop("There is no such folder."))
        return subprocess.Popen(
            python_command("reviews.sentiment.transformer_process", self._name),
            env=child_environment(**_QUIET_LIBRARIES),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="ascii",
        )


def _ends_of(text: str) -> str:
    if len(text) <= 2 * _CHARACTERS_OF_AN_END:
        return text
    return f"{text[:_CHARACTERS_OF_AN_END]} {text[-_CHARACTERS_OF_AN_END:]}"


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGALRM:
        return gettext_noop("It ran past the time limit.")
    if status == -signal.SIGKILL:
        return gettext_noop("It was killed, perhaps for lack of memory.")
    return gettext_noop("It crashed.")
