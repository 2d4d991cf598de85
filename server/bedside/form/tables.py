"""Reads the form's TOML tables, packaged or the ward's own."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from bedside.errors import BedsideError
from bedside.files import read_text
from bedside.resources import CONFIG
from bedside.settings import Settings

Shape = TypeVar("Shape")


class Table(BaseModel):
    """A part of a file. A misspelt key is an error, since ignoring it would change a score silently."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def form_files(settings: Settings, pattern: str) -> list[Path]:
    """The packaged files that match, then the ward's."""
    return [path for root in (CONFIG, settings.data) for path in sorted((root / "form").glob(pattern))]


def read_table(path: Path, shape: type[Shape], **defaults: object) -> Shape:
    try:
        return TypeAdapter(shape).validate_python(tomllib.loads(read_text(path)) | defaults)
    except tomllib.TOMLDecodeError as error:
        raise BedsideError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        raise BedsideError(f"{path}, {place}: {first['msg'].removeprefix('Value error, ')}.") from error
