"""Code a column that has few distinct values, in their order of first appearance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dectree.trees.kernels.jit import kernel, step

FEW_VALUES = 1024
_SLOT_BITS = 12
SLOTS = 1 << _SLOT_BITS
"""The kernels' `slots` start as this many zeros."""
WORD = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_ONES = np.uint64(2**64 - 1)


class Texts(NamedTuple):
    """The buffers of Arrow's "large string" layout."""

    valid: NDArray[np.uint8]
    """A bit for each text, lowest first; empty if there is no gap."""
    offsets: NDArray[np.int64]
    data: NDArray[np.uint8]
    """Must go on for a WORD after the last text."""


@kernel
def number_values(
    column: NDArray[np.float64],
    slots: NDArray[np.uint32],
    distinct: NDArray[np.float64],
    codes: NDArray[np.uint32],
) -> int:
    """Count the values; -1 if `distinct` is too short. Each kind of NaN and of zero is a value of its own."""
    n = 0
    for i in range(len(column)):
        bits = np.float64(column[i]).view(np.uint64)
        slot = _first_slot(bits)
        while slots[slot] and np.float64(distinct[slots[slot] - np.uint32(1)]).view(np.uint64) != bits:
            slot = _next_slot(slot)
        if not slots[slot]:
            if n == len(distinct):
                return -1
            distinct[n] = column[i]
            n += 1
            slots[slot] = n
        codes[i] = slots[slot] - 1
    return n


@kernel
def number_texts(
    texts: Texts, slots: NDArray[np.uint32], found: NDArray[np.int64], codes: NDArray[np.int32]
) -> int:
    """Count the texts; -1 if `found` is too short. A gap has the code -1.

    `found` is (texts, 3): where each starts and ends in the data, and its first WORD. Reading a WORD at a time
    makes this two to three times as fast as Arrow's `dictionary_encode`.
    """
    n = 0
    for i in range(len(codes)):
        if len(texts.valid) and not texts.valid[i >> 3] >> (i & 7) & 1:
            codes[i] = -1
            continue
        start, end = texts.offsets[i], texts.offsets[np.uint64(i + 1)]
        head = mixed = _word(texts.data, start, end)
        for place in range(start + WORD, end, WORD):
            mixed = _mix(mixed) + _word(texts.data, place, end)
        slot = _first_slot(mixed)
        while slots[slot] and not _same(texts.data, found[slots[slot] - np.uint32(1)], start, end, head):
            slot = _next_slot(slot)
        if not slots[slot]:
            if n == len(found):
                return -1
            found[n, 0], found[n, 1], found[n, 2] = start, end, np.int64(head)
            n += 1
            slots[slot] = n
        codes[i] = slots[slot] - 1
    return n


@step
def _word(data: NDArray[np.uint8], start: int, end: int) -> np.uint64:
    """The first WORD bytes from `start`, with zeros from `end` on. The compiler makes one read of them."""
    word = np.uint64(0)
    for byte in range(WORD):
        word |= np.uint64(data[np.uint64(start + byte)]) << np.uint64(8 * byte)
    bits = np.uint64(4 * min(end - start, WORD))  # twice, because a shift by 64 is undefined
    return word & ~(_ONES << bits << bits)


@step
def _mix(bits: np.uint64) -> np.uint64:
    return (bits ^ (bits >> np.uint64(32))) * _MULTIPLIER


@step
def _first_slot(bits: np.uint64) -> np.uint64:
    return _mix(bits) >> np.uint64(64 - _SLOT_BITS)


@step
def _next_slot(slot: np.uint64) -> np.uint64:
    return (slot + np.uint64(1)) & np.uint64(SLOTS - 1)


@step
def _same(data: NDArray[np.uint8], known: NDArray[np.int64], start: int, end: int, head: np.uint64) -> bool:
    if (known[2] != np.int64(head)) | (known[1] - known[0] != end - start):
        return False
    for place in range(WORD, end - start, WORD):
        if _word(data, known[0] + place, known[1]) != _word(data, start + place, end):
            return False
    return True
