"""Forms as data. A view lays out the same headings and typed facts in its own sections."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from bedside.form.headings.labels import label_named
from bedside.form.tables import Table, form_files, read_table
from bedside.settings import Settings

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


class _Titled(Table):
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
    paths = form_files(settings, "views/[!.]*.toml")
    views = (read_table(path, View, name=path.stem.lower()) for path in paths)
    return {view.name: view for view in views}
