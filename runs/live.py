import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from runs.models import ModelVersion
from runs.registry import Fitted
from runs.versions import is_intact, live_versions, open_version

T = TypeVar("T")

logger = logging.getLogger(__name__)


class LiveModel(Generic[T]):
    """This process's copy of a model's live version. A new one is noticed within a second."""

    def __init__(self, name: str, build: Callable[[Fitted], T]) -> None:
        self._name = name
        self._build = build
        self._folder: str | None = None
        self._model: T | None = None
        self._lock = threading.Lock()

    def get(self) -> T | None:
        """None while there is no version, or a damaged one: callers use simpler signals."""
        version = live_versions.get().get(self._name)
        if version is None:
            return None
        with self._lock:
            if version.folder != self._folder:
                self._model, self._folder = self._open(version), version.folder
            return self._model

    def _open(self, version: ModelVersion) -> T | None:
        if not is_intact(version):
            logger.error("Version %s of the %s model is damaged", version.id, self._name)
            return None
        try:
            return self._build(open_version(version))
        except (OSError, KeyError, ValueError):
            logger.exception("Version %s of the %s model cannot be read", version.id, self._name)
            return None
