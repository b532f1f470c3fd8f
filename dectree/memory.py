"""Large blocks of memory, straight from the system."""

import mmap
from contextlib import suppress


def fresh_memory(size: int) -> mmap.mmap:
    """Unlike the allocator's, it is quick to fill and goes back to the system when freed."""
    try:
        memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    with suppress(AttributeError, OSError):  # only Linux has huge pages, and not every kernel
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory
