"""Telling a program that was compiled for another system."""

import platform

from hushroom.submissions.unusable import Unusable
from hushroom.systems import system

_ELF = b"\x7fELF"
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe")
_UNIVERSAL = b"\xca\xfe\xba\xbe\0\0\0"  # a Java class has its version, 45 or more, in byte 7
_PROCESSORS = {3: "x86", 40: "arm", 62: "x86_64", 183: "aarch64", 243: "riscv64"}
_ALSO_RUNS = {"Linux on x86_64": "Linux on x86", "Linux on aarch64": "Linux on arm"}


def compiled_for(data: bytes) -> str | None:
    """The system that a program's first bytes name, or None if it is no compiled program."""
    if data.startswith(_ELF):
        number = int.from_bytes(data[18:20], "big" if data[5:6] == b"\2" else "little")
        return f"Linux on {_PROCESSORS.get(number, 'another processor')}"
    if data.startswith(_MACH_O) or (data.startswith(_UNIVERSAL) and data[7:8] < bytes([45])):
        return "macOS"
    if data.startswith(b"MZ") and data.startswith(b"PE\0\0", int.from_bytes(data[60:64], "little")):
        return "Windows"
    return None


def is_foreign(data: bytes) -> bool:
    made_for = compiled_for(data)
    if system.NAME.startswith("Linux") and platform.machine() not in _PROCESSORS.values():
        return made_for is not None and not data.startswith(_ELF)
    return made_for not in (None, system.NAME, _ALSO_RUNS.get(system.NAME))


def refuse_foreign(name: str, data: bytes) -> None:
    if is_foreign(data):
        raise Unusable(
            f"{name} was compiled for {compiled_for(data)}, and this machine runs {system.NAME}. "
            "Hand in its source, with a `build` line in bot.toml."
        )
