"""Logging that cannot leak a patient's words."""

import logging
import traceback
from types import TracebackType

from bedside.records.refusal import Refusal

_ExceptionInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class PrivateFormatter(logging.Formatter):
    """Shows an exception's type and where it came from, but not its message, which may quote a handover."""

    def formatException(self, ei: _ExceptionInfo) -> str:
        _, error, trace = ei
        # These two are worded by Bedside and by the operating system.
        cause = str(error) if isinstance(error, Refusal) else getattr(error, "strerror", None)
        return "".join(traceback.format_tb(trace)) + type(error).__name__ + (f": {cause}" if cause else "")


def log_privately() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # asyncio writes the whole of a stray exception into its message.
    logging.getLogger("asyncio").addFilter(_first_line_only)


def _first_line_only(record: logging.LogRecord) -> bool:
    record.msg = str(record.msg).partition("\n")[0]
    return True
