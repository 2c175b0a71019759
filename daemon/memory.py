"""Tells Python's collector and glibc's allocator what to favour: see mallopt(3). Other C libraries are left alone."""

from __future__ import annotations

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MEGABYTE = 1024**2


@contextmanager
def long_lived() -> Iterator[None]:
    """For imports: what they make is never garbage, so it is not searched for any, then or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def release_free_memory() -> None:
    """glibc keeps what large arrays once took, so a long-running process would stay at its peak size."""
    _call("malloc_trim", 0)


def return_large_blocks_at_once() -> None:
    """For a low peak: by default, the holes that large arrays leave in the heap stay resident."""
    _call("mallopt", _M_MMAP_THRESHOLD, _MEGABYTE)
    _call("mallopt", _M_TRIM_THRESHOLD, 4 * _MEGABYTE)


def keep_freed_memory() -> None:
    """For speed: by default, each half day's arrays go back to the kernel, which must clear them for the next."""
    _call("mallopt", _M_MMAP_THRESHOLD, 24 * _MEGABYTE)
    _call("mallopt", _M_TRIM_THRESHOLD, 128 * _MEGABYTE)


def _call(name: str, *arguments: int) -> None:
    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)
