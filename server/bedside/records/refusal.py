"""An error with a code that a program can act on."""

import errno

from bedside.errors import BedsideError


class Refusal(BedsideError):
    """`code` is one of those in the interface's documentation; `extra` goes to the client beside it."""

    def __init__(self, code: str, message: str, **extra: object) -> None:
        super().__init__(message)
        self.code = code
        self.extra = extra


def storage_failed(error: OSError) -> Refusal:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full()
    return Refusal("storage_failed", f"The disk failed ({error.strerror}). This was not saved: call IT.")


def disk_full() -> Refusal:
    return Refusal("storage_failed", "The disk is full. This was not saved: ask IT to free some space.")


def no_such_handover() -> Refusal:
    return Refusal("not_found", "There is no such handover.")
