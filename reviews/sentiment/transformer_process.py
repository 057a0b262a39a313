"""The transformer's own process, which gives its memory back and may crash or hang by itself.

It reads lists of texts and writes answers, each one line of JSON, and ends with its input.
"""

import json
import os
import signal
import sys
from typing import Any

_SECONDS_TO_LOAD = 30 * 60  # with its download
_SECONDS_TO_ANSWER = 15 * 60


def serve(name: str) -> None:
    os.nice(5)  # pages come first
    # Whatever a library prints, from Python or from C, would garble the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def say(**answer: Any) -> None:
        signal.alarm(0)
        print(json.dumps(answer), file=answers, flush=True)

    try:
        signal.alarm(_SECONDS_TO_LOAD)
        from reviews.sentiment.transformer import Transformer

        try:  # once it is here, it needs no network and never changes under the store
            transformer = Transformer(name, may_download=False)
        except Exception:
            transformer = Transformer(name, may_download=True)
        for line in sys.stdin:
            signal.alarm(_SECONDS_TO_ANSWER)
            evidence = transformer.evidence(json.loads(line))
            say(evidence=evidence.tolist(), device=transformer.description)
    except Exception as error:
        say(problem=str(error) or type(error).__name__)


if __name__ == "__main__":
    serve(sys.argv[1])
