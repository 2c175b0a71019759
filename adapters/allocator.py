"""The C library's memory allocator."""

import ctypes


def release_free_memory() -> None:
    """glibc keeps what large arrays once took, so a long-running process would stay at its peak size."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
