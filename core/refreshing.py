import math
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Refreshing(Generic[T]):
    """A value that each process reads from the database at most once a second."""

    _value: T

    def __init__(self, read: Callable[[], T]) -> None:
        self._read = read
        self._fresh_until = -math.inf

    def get(self) -> T:
        if time.monotonic() >= self._fresh_until:
            self._value = self._read()
            self._fresh_until = time.monotonic() + 1
        return self._value

    def forget(self) -> None:
        self._fresh_until = -math.inf
