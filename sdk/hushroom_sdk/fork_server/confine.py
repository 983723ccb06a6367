"""Turns a fork of the server into a sandbox like the one that bubblewrap makes for a seat."""

import ctypes
import fcntl
import os
import resource
import socket
import stat
import struct
from collections.abc import Callable
from pathlib import Path

NEW_PIDS = 0x20000000
_NEW_USERS = 0x10000000
_NEW_MOUNTS, _NEW_CGROUP, _NEW_UTS, _NEW_IPC, _NEW_NETWORK = (
    1 << 17,
    1 << 25,
    1 << 26,
    1 << 27,
    1 << 30,
)
_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_EXEC, _REMOUNT, _BIND, _RECURSIVE = (
    1,
    2,
    4,
    8,
    32,
    4096,
    16384,
)
_DETACH = 2
_SET_DUMPABLE, _DROP_FROM_BOUNDS, _NO_NEW_PRIVILEGES = 4, 24, 38
_CAPABILITIES_VERSION = 0x20080522
_SET_INTERFACE_FLAGS, _LOOPBACK_UP = 0x8914, struct.pack("16sH22x", b"lo", 1)
_CAPABILITIES = int(Path("/proc/sys/kernel/cap_last_cap").read_text()) + 1
# Root may write to these even without a capability.
_GUARDED = [
    path
    for path in ("/proc/sys", "/proc/sysrq-trigger", "/proc/irq", "/proc/bus")
    if os.path.exists(path)
]

libc = ctypes.CDLL(None, use_errno=True)
libc.mount.argtypes = [*[ctypes.c_char_p] * 3, ctypes.c_ulong, ctypes.c_char_p]
libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_ = libc.unshare, libc.setns, libc.umount2, libc.capset  # looked up once, and not in every fork


def enter(
    in_memory: dict[str, int],
    readable: dict[str, str],
    workspace: str,
    user: tuple[int, int],
    max_threads: int | None,
) -> None:
    """`readable` maps places to what the server has mounted read-only. `workspace` is dropped."""
    call(libc.unshare, _NEW_MOUNTS | _NEW_CGROUP | _NEW_UTS | _NEW_IPC | _NEW_NETWORK)
    with socket.socket(socket.AF_UNIX) as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, _LOOPBACK_UP)
    sources = {place: os.open(path, os.O_PATH) for place, path in readable.items()}
    for folder, size in in_memory.items():
        _mount("tmpfs", folder, _NO_SUID | _NO_DEVICES, f"size={size},mode=755")
    for place, source in sources.items():
        _bind(source, place)
    call(libc.umount2, os.fsencode(workspace), _DETACH)
    _mount("devpts", "/dev/pts", _NO_SUID | _NO_EXEC, "newinstance,ptmxmode=666,mode=620")
    _mount("proc", "/proc", _NO_SUID | _NO_DEVICES | _NO_EXEC)
    settings = os.open("/proc/sys/user", os.O_PATH)
    for path in _GUARDED:
        _mount(path, path, _BIND)
        _mount(path, path, _BIND | _REMOUNT | _READ_ONLY | _NO_SUID | _NO_DEVICES | _NO_EXEC)

    # From here on it has no say over the namespaces above, which belong to the server's user.
    call(libc.unshare, _NEW_USERS)
    _write("/proc/self/setgroups", "deny")
    _write("/proc/self/uid_map", f"{user[0]} 0 1")
    _write("/proc/self/gid_map", f"{user[1]} 0 1")
    _write("max_user_namespaces", "0", settings)  # or a bot could mount itself more scratch space
    if max_threads:
        most = resource.getrlimit(resource.RLIMIT_NPROC)[1]
        most = max_threads if most == resource.RLIM_INFINITY else min(most, max_threads)
        resource.setrlimit(resource.RLIMIT_NPROC, (most, most))
    for capability in range(_CAPABILITIES):
        call(libc.prctl, _DROP_FROM_BOUNDS, capability, 0, 0, 0)
    call(libc.capset, struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))
    call(libc.prctl, _NO_NEW_PRIVILEGES, 1, 0, 0, 0)


def allow_tracing(allowed: bool) -> None:
    call(libc.prctl, _SET_DUMPABLE, allowed, 0, 0, 0)


def call(function: Callable[..., int], *arguments: object) -> None:
    if function(*arguments):
        number = ctypes.get_errno()
        raise OSError(number, f"{function.__name__}: {os.strerror(number)}")


def _mount(source: str, place: str, flags: int, options: str = "") -> None:
    """But for a bind, the source is the kind of file system."""
    kind = os.fsencode(source)
    call(libc.mount, kind, os.fsencode(place), kind, flags, options.encode())


def _bind(source: int, place: str) -> None:
    if not os.path.exists(place):  # it lay in a folder that is now the seat's own
        os.makedirs(os.path.dirname(place), exist_ok=True)
        (os.mkdir if stat.S_ISDIR(os.fstat(source).st_mode) else os.mknod)(place)
    _mount(f"/proc/self/fd/{source}", place, _BIND | _RECURSIVE)


def _write(path: str, text: str, folder: int | None = None) -> None:
    descriptor = os.open(path, os.O_WRONLY, dir_fd=folder)
    os.write(descriptor, text.encode())
    os.close(descriptor)
