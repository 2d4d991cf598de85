"""Rows for a person at a terminal, or JSON lines for a program."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
WardsOption = Annotated[
    list[str] | None,
    typer.Option("--ward", help="A ward to belong to; repeat it for more. Default: the setting."),
]


def print_rows(items: Sequence["DataclassInstance"], *, as_json: bool) -> None:
    rows = [asdict(item) for item in items]
    if as_json:
        for row in rows:
            print(json.dumps(row, ensure_ascii=False))
    elif rows:
        cells = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for line in cells:
            print("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    text = ", ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    # People typed some of this, and a terminal obeys control characters.
    return "".join(character if character.isprintable() else "?" for character in text)
