"""Arrays that are written, read and stored without ever being in memory whole."""

import mmap
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike

from core.arrays import Array

_BLOCK_BYTES = 2**21


class Spool:
    """A one-dimensional array that grows in a nameless file, so that a crash leaves nothing."""

    def __init__(self, dtype: DTypeLike, folder: Path) -> None:
        self._dtype = np.dtype(dtype)
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        self.length = 0

    def extend(self, values: Array) -> None:
        self._file.write(values.astype(self._dtype, copy=False).tobytes())
        self.length += len(values)

    def mapped(self) -> Array:
        """Ends the writing."""
        with self._file as file:
            if not self.length:
                return np.zeros(0, self._dtype)
            file.flush()
            return np.asarray(np.memmap(file, self._dtype, "r"))


def copy_out(array: Array, start: int, stop: int) -> Array:
    """A copy of `array[start:stop]`. A mapped array then gives back the pages that were read."""
    part = array[start:stop].copy()
    owner: Any = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap):
        owner.madvise(mmap.MADV_DONTNEED)
    return part


def save_in_blocks(file: IO[bytes], array: Array) -> None:
    """Write what `numpy.save` would."""
    if array.ndim != 1:
        np.save(file, array, allow_pickle=False)
        return
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
    for block in _blocks(array):
        file.write(block.data)


def _blocks(array: Array) -> Iterator[Array]:
    step = _BLOCK_BYTES // array.itemsize
    for start in range(0, len(array), step):
        yield copy_out(array, start, start + step).view(np.uint8)
