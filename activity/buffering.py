"""Writing what shoppers do in batches, on a thread, so that no page waits for the write lock."""

import atexit
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from django.db import DatabaseError, OperationalError, connection

T = TypeVar("T")

WRITE_EVERY_SECONDS = 2

logger = logging.getLogger(__name__)


class WriteBuffer(Generic[T]):
    """`store` must write all of a batch or none of it, as a batch that fails is tried again."""

    def __init__(self, name: str, store: Callable[[list[T]], object]) -> None:
        self._name = name
        self._store = store
        # Bounded: if the database stays away, some are dropped.
        self._waiting: deque[T] = deque(maxlen=100_000)
        self._lock = threading.Lock()

    def add(self, item: T) -> None:
        self._waiting.append(item)

    def start_writing(self) -> None:
        threading.Thread(target=self._keep_writing, daemon=True).start()
        atexit.register(self.write)

    def write(self) -> None:
        with self._lock:
            batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
            if not batch:
                return
            try:
                self._store(batch)
            except DatabaseError as error:
                logger.warning("%s %s could not be stored: %s", len(batch), self._name, error)
                connection.close()
                if isinstance(error, OperationalError):  # busy or away, so worth another try
                    self._waiting.extendleft(reversed(batch))

    def _keep_writing(self) -> None:
        while True:
            time.sleep(WRITE_EVERY_SECONDS)
            self.write()
