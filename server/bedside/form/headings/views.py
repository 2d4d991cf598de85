"""Forms as data. A view lays out the same headings and typed facts in its own sections."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from bedside.errors import BedsideError
from bedside.files import read_text
from bedside.form.headings.labels import label_named
from bedside.resources import CONFIG
from bedside.settings import Settings

VIEWS_FOLDER = Path("form", "views")

# The keys under which a patient's form holds its typed values.
Fact = Literal[
    "observations",
    "scores",
    "medications",
    "allergies",
    "tasks",
    "appointments",
    "lines",
    "risks",
    "findings",
    "resuscitation",
    "targets",
    "stated_scores",
    "not_charted",
]


class _Titled(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str = Field(min_length=1)


class FormField(_Titled):
    """One row of a form: the typed `facts`, then the words tagged with any of `headings`."""

    headings: tuple[Annotated[str, AfterValidator(label_named)], ...] = ()
    facts: tuple[Fact, ...] = ()

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not self.headings and not self.facts:
            raise ValueError(f"the field {self.title!r} needs `headings` or `facts`")
        return self


class Section(_Titled):
    """A group of fields. `prompt` is a reminder to the nurses, such as to read back."""

    prompt: str | None = None
    fields: tuple[FormField, ...] = ()


class View(_Titled):
    """A whole form, named after its file."""

    name: str
    sections: tuple[Section, ...] = Field(min_length=1)


def load_views(settings: Settings) -> dict[str, View]:
    """The packaged views and the ward's own, by name. The ward's replaces one of the same name."""
    folders = (CONFIG / VIEWS_FOLDER, settings.data / VIEWS_FOLDER)
    views = (read_view(path) for folder in folders for path in sorted(folder.glob("[!.]*.toml")))
    return {view.name: view for view in views}


def read_view(path: Path) -> View:
    try:
        return View.model_validate(tomllib.loads(read_text(path)) | {"name": path.stem.lower()})
    except tomllib.TOMLDecodeError as error:
        raise BedsideError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        raise BedsideError(f"{path}, {place}: {first['msg'].removeprefix('Value error, ')}.") from error
