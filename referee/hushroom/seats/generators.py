"""`random` and `numpy.random`, which a seat has to itself when it has a process."""

import ctypes
import random
from typing import Any

import numpy.random
from numpy.random.mtrand import get_bit_generator, set_bit_generator

_TWISTER_BYTES = 4 * 625  # its words, and its place among them


class Generators:
    """In one process, each seat is lent its own. `None` is the caller, who gets them back."""

    def __init__(self) -> None:
        self._holder: object = None
        self._states: dict[object, _State] = {}

    def lend_to(self, holder: object) -> None:
        if holder is self._holder:
            return
        if self._holder is None:
            self._states[None] = _State(get_bit_generator())
        self._states[self._holder].take_out()
        if holder not in self._states:
            self._states[holder] = _State(numpy.random.MT19937(0))
        self._states[holder].put_in()
        self._holder = holder


class _State:
    """Copying numpy's state takes longer than most moves, so its bit generator is swapped.

    A swap drops the second of a pair of normal numbers. Only a holder that drew can have one.
    """

    def __init__(self, bits: numpy.random.BitGenerator) -> None:
        self._bits, self._pythons = bits, random.getstate()
        self._as_lent: bytes | None = None
        self._with_a_normal: Any = None

    def put_in(self) -> None:
        random.setstate(self._pythons)
        set_bit_generator(self._bits)
        if self._with_a_normal:
            numpy.random.set_state(self._with_a_normal)
        self._as_lent = self._words()

    def take_out(self) -> None:
        self._pythons, self._bits = random.getstate(), get_bit_generator()
        if self._with_a_normal or not self._as_lent or self._words() != self._as_lent:
            state = numpy.random.get_state(legacy=False)
            self._with_a_normal = state if state["has_gauss"] else None

    def _words(self) -> bytes | None:
        if not isinstance(self._bits, numpy.random.MT19937):
            return None
        return ctypes.string_at(self._bits.ctypes.state_address, _TWISTER_BYTES)
