"""Sets up the process for decoding: its allocator and its linear algebra."""

import ctypes
import platform

from threadpoolctl import threadpool_limits

_GLIBC = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
# From malloc.h
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8

REUSED_BLOCK_BYTES = 4 << 20  # above a live window's tensors, and below a full window's
REUSED_HEAP_BYTES = 128 << 20


def tune_allocator() -> None:
    """Reuses the memory of ordinary passes with no page faults, and gives a full window's back."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, REUSED_BLOCK_BYTES)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, REUSED_HEAP_BYTES)
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # or each thread would keep a peak of its own


def release_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def quieten_blas() -> None:
    """NumPy's threads spin between our tiny products, and burn more than the decoding does."""
    threadpool_limits(1, "blas")
