"""A Windows Job Object: processes that end together, with all that they start."""

import sys

assert sys.platform == "win32"

import ctypes
from ctypes import c_int64, c_size_t, c_uint64, wintypes
from typing import Any

_PROCESS_ID_LIST, _EXTENDED_LIMITS = 3, 9
_PROCESS_TIME, _PROCESS_MEMORY = 0x2, 0x100
_NO_CRASH_DIALOG, _KILL_ON_CLOSE = 0x400, 0x2000
_RIGHT_TO_ASSIGN = 0x101  # PROCESS_SET_QUOTA and PROCESS_TERMINATE
_TICKS_PER_SECOND = 10**7
_MOST_LISTED = 5000  # beyond any limit

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that are never set run together."""

    _fields_ = (
        ("process_time", c_int64),
        ("job_time", c_int64),
        ("flags", wintypes.DWORD),
        ("working_set", c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("other_memory", c_size_t * 3),
    )


class _Members(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST"""

    _fields_ = (
        ("assigned", wintypes.DWORD),
        ("listed", wintypes.DWORD),
        ("pids", c_size_t * _MOST_LISTED),
    )


class JobObject:
    """Its processes end when it is closed, and Windows closes it however its owner ends."""

    def __init__(self, memory: int | None = None, cpu_seconds: int | None = None) -> None:
        """The limits are for each process."""
        self._handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
        if memory:
            limits.flags |= _PROCESS_MEMORY
            limits.process_memory = memory
        if cpu_seconds:
            limits.flags |= _PROCESS_TIME
            limits.process_time = cpu_seconds * _TICKS_PER_SECOND
        _checked(_kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, *_sized(limits)))

    def add(self, pid: int) -> None:
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_RIGHT_TO_ASSIGN, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
        finally:
            _kernel.CloseHandle(process)

    def pids(self) -> list[int]:
        members = _Members()
        # If there are too many it fails, but still fills the list.
        _kernel.QueryInformationJobObject(self._handle, _PROCESS_ID_LIST, *_sized(members), None)
        return [*members.pids[: members.listed]]

    def kill(self) -> None:
        """They take a moment to go."""
        _checked(_kernel.TerminateJobObject(self._handle, 1))

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)


def _sized(structure: ctypes.Structure) -> tuple[Any, int]:
    return ctypes.byref(structure), ctypes.sizeof(structure)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
