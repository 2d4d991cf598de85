"""Reading the text files that people hand to Bedside."""

import sys
from pathlib import Path

from charset_normalizer import from_bytes

from bedside.errors import BedsideError

STANDARD_INPUT = Path("-")


def read_text(path: Path) -> str:
    """The text of a file, or of standard input for `-`, with its line ends as they are."""
    try:
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    except OSError as error:
        raise BedsideError(f"Cannot read {path}: {error.strerror}.") from error
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise BedsideError(f"{path} is not text. Save it as UTF-8.")
    return str(match)
