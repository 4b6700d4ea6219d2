"""Lets multiprocessing work in the sandbox, where no socket and no /dev/shm can be used."""

from __future__ import annotations

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
from typing import Any

REAL_LOCK: Any = _multiprocessing.SemLock
SEMAPHORE_BYTES = 64
LIBC = ctypes.CDLL(None)
# A semaphore must never be unmapped while a process may still wait on it.
memory_in_use: list[mmap.mmap] = []


class LockInMemory:
    """Makes a lock in memory that forked processes share. Python's own are files in /dev/shm."""

    SEM_VALUE_MAX = REAL_LOCK.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, greatest: int, *_: Any) -> Any:
        memory = mmap.mmap(-1, SEMAPHORE_BYTES)
        memory_in_use.append(memory)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        LIBC.sem_init(ctypes.c_void_p(address), 1, value)
        return REAL_LOCK._rebuild(address, kind, greatest, None)


setattr(_multiprocessing, "SemLock", LockInMemory)  # noqa: B010
setattr(multiprocessing.heap.Arena, "_dir_candidates", [])  # noqa: B010
# The other ways to start a process need a socket, or locks that have names.
contexts: Any = multiprocessing.context
fork = multiprocessing.get_context("fork")
contexts._default_context._default_context = fork
contexts._concrete_contexts.update(spawn=fork, forkserver=fork)
