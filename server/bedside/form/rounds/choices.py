"""What the nurse has decided about a round, kept by segment so that it outlasts edits elsewhere."""

from collections.abc import Iterable, Mapping
from typing import Literal

from pydantic import Field, TypeAdapter, ValidationError

from bedside.errors import BedsideError
from bedside.form.tables import Table


class Choice(Table):
    """A split or a merge at a place, or the SpO2 scale of the patient there."""

    action: Literal["split", "merge", "spo2_scale"]
    segment: int = Field(ge=0)
    offset: int = Field(ge=0)
    scale: Literal[1, 2] | None = None


def parse_choices(stored: Iterable[Mapping[str, object]]) -> list[Choice]:
    try:
        return TypeAdapter(list[Choice]).validate_python(list(stored))
    except ValidationError as error:
        raise BedsideError(
            f"A stored choice for this round is not valid: {error.errors()[0]['msg']}."
        ) from error


def moved(choice: Choice, old: str, new: str) -> Choice:
    """The choice at the same words of its segment, after the segment's text was edited."""
    same_start = next(
        (index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(old)
    )
    if choice.offset <= same_start:
        return choice.model_copy(update={"offset": min(choice.offset, len(new))})
    return choice.model_copy(update={"offset": max(same_start, choice.offset + len(new) - len(old))})
