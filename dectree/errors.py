"""The one error that is shown to users, and how to tell that memory ran out."""

NO_MEMORY = "This computer ran out of memory; close other programs, or use fewer rows, columns or files."
_NO_ROOM_FOR_A_THREAD = ("can't start new thread", "Failed to launch worker thread")
"""What Python and Arrow say when a thread's stack does not fit."""


class InputError(ValueError):
    """A file or a choice cannot be used. The message is a plain sentence that names the cause."""


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or (
        not isinstance(error, InputError) and any(words in str(error) for words in _NO_ROOM_FOR_A_THREAD)
    )
