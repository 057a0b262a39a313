"""The Celery app. Its messages only wake workers: the Job table says what is to be done."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from celery import Celery, signals
from django.conf import settings

from marketplace.runtime import prepare_process
from runs.queues import QUICK, TICK_SECONDS

prepare_process()


def _embedded_broker() -> Path:
    # A file of its own, so that polling never takes the store's write lock.
    return settings.HOME / "broker.sqlite3"


def _configuration() -> dict[str, Any]:
    return {
        "broker_url": settings.REDIS_URL or f"sqla+sqlite:///{_embedded_broker()}",
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "imports": ["runs.tasks"],
        "task_default_queue": QUICK,
        "task_ignore_result": True,
        "task_publish_retry": False,  # the tick sends again
        "worker_enable_remote_control": False,
        "worker_prefetch_multiplier": 1,
        "beat_scheduler": "celery.beat:Scheduler",  # one fixed entry needs no state file
        "beat_schedule": {
            "tick": {
                "task": "runs.tick",
                "schedule": TICK_SECONDS,
                "last_run_at": datetime.fromtimestamp(0, UTC),  # so the first tick is at once
                "options": {"expires": TICK_SECONDS},
            }
        },
    }


app = Celery("marketplace")
app.add_defaults(_configuration)
app.set_default()


def _poll_often(**_: Any) -> None:
    # Imported here to spare every other process SQLAlchemy's start-up time.
    from kombu.transport.sqlalchemy import Transport

    # As a transport option, this would be passed on to create_engine and crash the worker.
    Transport.polling_interval = 0.25


signals.worker_init.connect(_poll_often)


def prepare_broker(queues: list[str]) -> None:
    """Create the embedded broker's tables and queues before several processes race to."""
    if not settings.REDIS_URL:
        with app.connection_for_write() as connection:
            for queue in queues:
                connection.default_channel.queue_declare(queue)


def prune_broker() -> None:
    """The embedded broker keeps delivered messages for ever."""
    if not settings.REDIS_URL and _embedded_broker().exists():
        with closing(sqlite3.connect(_embedded_broker(), timeout=30)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
