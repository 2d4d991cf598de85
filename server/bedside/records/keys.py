"""The key that encrypts the database, and through it the recordings."""

import secrets
from pathlib import Path

from bedside.errors import BedsideError
from bedside.files import read_text
from bedside.records.disk import write_private
from bedside.settings import Settings

_KEY_BYTES = 32


def configured_key(settings: Settings) -> bytes | None:
    return read_key(settings.key_file, settings.data) if settings.key_file else None


def read_key(path: Path, data: Path) -> bytes:
    _require_elsewhere(path, data)
    try:
        key = bytes.fromhex(read_text(path).strip())
    except ValueError:
        key = b""
    if len(key) != _KEY_BYTES:
        raise BedsideError(f"{path} is not a key: it should hold {2 * _KEY_BYTES} hexadecimal digits.")
    return key


def make_key(path: Path, data: Path) -> None:
    _require_elsewhere(path, data)
    try:
        write_private(path, f"{secrets.token_hex(_KEY_BYTES)}\n".encode())
    except OSError as error:
        raise BedsideError(f"Cannot write {path}: {error.strerror}.") from error


def _require_elsewhere(path: Path, data: Path) -> None:
    if path.resolve().is_relative_to(data.resolve()):
        raise BedsideError("Keep the key outside the data folder: whoever takes one must not get both.")
