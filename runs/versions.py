"""Storing and opening model versions: arrays and JSON, never pickles."""

import json
import uuid
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from core.refreshing import Refreshing
from runs.models import ModelRun, ModelVersion
from runs.registry import Fitted
from runs.spooling import save_in_blocks

VERSIONS_KEPT = 5
_FACTS = "facts.json"

live_versions = Refreshing(
    lambda: {version.model: version for version in ModelVersion.objects.filter(is_live=True)}
)


def write_version(run: ModelRun, fitted: Fitted) -> ModelVersion:
    """Write the files. The row is saved by `make_live`, so no row names half a version."""
    folder = f"models/{run.model}/{uuid.uuid4().hex}"
    checksums = {}
    for name, file in _files(fitted):
        checksums[name] = _checksum(file)
        default_storage.save(f"{folder}/{name}", File(file))
    return ModelVersion(model=run.model, run=run, folder=folder, checksums=checksums)


def make_live(version: ModelVersion) -> None:
    ModelVersion.objects.filter(model=version.model, is_live=True).update(is_live=False)
    version.is_live = True
    version.save()
    live_versions.forget()


def is_intact(version: ModelVersion) -> bool:
    try:
        return all(
            _stored_checksum(path := _path(version, name), path.stat().st_ctime_ns) == checksum
            for name, checksum in version.checksums.items()
        )
    except OSError:
        return False


def open_version(version: ModelVersion) -> Fitted:
    """The arrays are memory-mapped, so all web processes share one copy."""
    arrays = {
        name.removesuffix(".npy"): np.asarray(np.load(_path(version, name), mmap_mode="r"))
        for name in version.checksums
        if name != _FACTS
    }
    return Fitted(arrays, read_facts(version))


def read_facts(version: ModelVersion) -> dict[str, Any]:
    facts: dict[str, Any] = json.loads(_path(version, _FACTS).read_bytes())
    return facts


def prune_versions(model: str) -> None:
    older = ModelVersion.objects.filter(model=model, is_live=False).order_by("-id")
    for version in older[VERSIONS_KEPT - 1 :]:
        version.delete()
        delete_files(version)


def delete_files(version: ModelVersion) -> None:
    for name in version.checksums:
        default_storage.delete(f"{version.folder}/{name}")
    default_storage.delete(version.folder)


def _files(fitted: Fitted) -> Iterator[tuple[str, IO[bytes]]]:
    for name, array in fitted.arrays.items():
        with TemporaryFile(dir=settings.HOME) as file:
            save_in_blocks(file, array)
            yield f"{name}.npy", file
    with TemporaryFile() as file:
        file.write(json.dumps(fitted.facts).encode())
        yield _FACTS, file


def _path(version: ModelVersion, name: str) -> Path:
    return Path(default_storage.path(f"{version.folder}/{name}"))


def _checksum(file: IO[bytes]) -> int:
    file.seek(0)
    checksum = 0
    while block := file.read(2**20):
        checksum = zlib.crc32(block, checksum)
    return checksum


@lru_cache(maxsize=1024)
def _stored_checksum(path: Path, changed: int) -> int:
    with path.open("rb") as file:
        return _checksum(file)
