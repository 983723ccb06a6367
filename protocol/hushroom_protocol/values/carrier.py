"""Values to msgpack and back, for one seat, keeping track of which object is which.

A node is a plain value, `[kind, number, *parts]`, or `[None, number]` for an object already met.
The host numbers all that it sends, upwards and for good. A seat numbers what it made itself
downwards, for one message. Number 0 is the player.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import msgpack

from hushroom_protocol.values.kinds import MOST_BYTES, Kind, Uncarried

PLAIN = frozenset({type(None), bool, int, float, str, bytes})
MOST_DEPTH = 100
MOST_OBJECTS = 100_000
MOST_VALUES = 2_000_000
TOO_DEEP = f"is nested more than {MOST_DEPTH} deep"
TOO_MANY = f"reaches more than {MOST_OBJECTS:,} objects or {MOST_VALUES:,} values"
TOO_LARGE = f"takes more than {MOST_BYTES // 2**20} MB"
_LONGEST_INTEGER = 4096


def _pack_integer(number: int) -> msgpack.ExtType:
    if (length := number.bit_length() // 8 + 1) > _LONGEST_INTEGER:
        raise Uncarried(f"holds an integer of more than {_LONGEST_INTEGER:,} bytes")
    return msgpack.ExtType(0, number.to_bytes(length, signed=True))


def _unpack_integer(_: int, data: bytes) -> int:
    return int.from_bytes(data, signed=True)


def unpack(data: bytes) -> Any:
    return msgpack.unpackb(
        data,
        ext_hook=_unpack_integer,
        unicode_errors="surrogatepass",
        max_ext_len=_LONGEST_INTEGER,
        max_map_len=0,
    )


class Carrier(ABC):
    """One end's half: the objects that the host has sent, and the writing of messages."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}
        """By `id`."""
        self._kinds: dict[type, Kind] = {}
        self._pack = msgpack.Packer(default=_pack_integer, unicode_errors="surrogatepass").pack
        self._written: dict[int, tuple[int, Any]] = {}
        self._values_written = 0

    @abstractmethod
    def _find_kind(self, cls: type) -> Kind:
        """Raises Uncarried."""

    @abstractmethod
    def _number(self, value: Any, kind: Kind) -> tuple[int, bool]:
        """Its number, and whether that alone is to be sent."""

    def kind_of(self, cls: type) -> Kind:
        if (kind := self._kinds.get(cls)) is None:
            kind = self._kinds[cls] = self._find_kind(cls)
        return kind

    def keep(self, number: int, value: Any) -> None:
        self.objects[number], self.numbers[id(value)] = value, number

    def forget(self, number: int) -> None:
        if number in self.objects:
            self.numbers.pop(id(self.objects.pop(number)), None)

    def begin(self) -> None:
        self._written, self._values_written = {}, 0

    def pack(self, message: list[Any]) -> bytes:
        self._written = {}
        data: bytes = self._pack(message)
        if len(data) > MOST_BYTES:
            raise Uncarried(TOO_LARGE)
        return data

    def write(self, value: Any, depth: int = 0) -> Any:
        if (cls := type(value)) in PLAIN:
            return value
        written = self._written
        if met := written.get(id(value)):
            return [None, met[0]]
        if self.numbers.get(id(value)) == 0:
            return [None, 0]
        kind = self._kinds.get(cls) or self.kind_of(cls)
        number, is_enough = self._number(value, kind)
        if is_enough:
            return [None, number]
        if kind.empty:
            written[id(value)] = number, value  # held, or a temporary's id could be used again
        parts = kind.parts(value)
        self._values_written += len(parts)
        if self._values_written > MOST_VALUES or len(written) > MOST_OBJECTS:
            raise Uncarried(TOO_MANY)
        if depth >= MOST_DEPTH:
            raise Uncarried(TOO_DEEP)
        node = [kind.name, number]
        if PLAIN.issuperset(map(type, parts)):
            node += parts
        else:
            try:
                for part in parts:
                    node.append(part if type(part) in PLAIN else self.write(part, depth + 1))
            except Uncarried as error:
                error.trail.append(_step(value, kind, parts, len(node) - 2))
                raise
        written[id(value)] = number, value
        return node


def _step(value: Any, kind: Kind, parts: Sequence[Any], index: int) -> str:
    if kind.named_parts:
        return f".{parts[index - 1]}"
    return f"[{index}]" if isinstance(value, list | tuple) else "[...]"
