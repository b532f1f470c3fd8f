"""The command line. Heavy imports wait inside the commands, so that `--help` is instant."""

import gc
import sys

from dectree.errors import NO_MEMORY, InputError, is_out_of_memory

_OBJECTS_A_COLLECTION = 20_000
"""Python's own figure has it look for garbage hundreds of times while pandas and numba load."""


def main() -> None:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    from dectree.cli.commands import app

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    try:
        app(prog_name="dectree")
    except InputError as error:
        sys.exit(f"dectree: {error}")
    except OSError as error:
        sys.exit(f"dectree: {error.filename or 'A file'} could not be used: {error.strerror or error}.")
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        sys.exit(f"dectree: {NO_MEMORY}")
    finally:
        gc.freeze()  # spares the exit a walk through every object
