"""The processes that make up a running store."""

import os
import socket
from http.client import HTTPConnection, HTTPException

from core.errors import RefusalError
from core.processes import python_command
from runs.queues import QUICK, TRAINING

HOST = "127.0.0.1"
WORKER_PROCESSES = {QUICK: 2, TRAINING: 1}
_MOST_WEB_PROCESSES = 4


def web_command(port: int, processes: int = 0) -> list[str]:
    processes = processes or min(os.cpu_count() or 1, _MOST_WEB_PROCESSES)
    return python_command(
        "granian",
        *("--interface", "wsgi", "--host", HOST, "--port", port, "--log-level", "error"),
        *("--workers", processes, "--blocking-threads", 4),
        *("--respawn-failed-workers", "--workers-kill-timeout", 3, "marketplace.wsgi:application"),
    )


def worker_command(queue: str) -> list[str]:
    return _celery(
        *("worker", "--queues", queue, "--hostname", f"{queue}@%h"),
        *("--concurrency", WORKER_PROCESSES[queue]),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    )


def beat_command() -> list[str]:
    return _celery("beat")


def _celery(*arguments: object) -> list[str]:
    return python_command("celery", "--app", "marketplace.celery", "--quiet", *arguments)


def require_free_port(port: int) -> None:
    # granian would quietly share the port with another granian.
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise RefusalError(f"Port {port} cannot be used ({error}). Try --port.") from error


def is_serving(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
