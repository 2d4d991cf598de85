"""What `correct`, `expand` and `extract` share: documents in, one JSON line a document out."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from bedside.errors import BedsideError

Source = Annotated[Path, typer.Argument(metavar="FILE", help="A text file, or - for standard input.")]
JsonLinesIn = Annotated[bool, typer.Option("--jsonl", help='Read one {"id", "text"} object a line.')]
JsonOut = Annotated[bool, typer.Option("--json", help="Print one JSON line a document.")]

MAX_DOCUMENT_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Document:
    """`fields` is the whole input object, with `id`, `text` and whatever else it held."""

    id: Any
    text: str
    fields: dict[str, Any]


def read_documents(source: Path, *, jsonl: bool) -> list[Document]:
    """Every document, checked before the first is worked on. Plain text is one document, with id 1."""
    from bedside.files import read_text

    content = read_text(source)
    if not jsonl:
        return [_document({"text": content}, 1, str(source))]
    # JSON strings may hold the other characters at which splitlines() breaks.
    lines = content.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [
        _parse(line, number, f"{source}, line {number}")
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]


def print_json(document: Document, **results: Any) -> None:
    """Prints the input's keys, with `results` added or put in their place."""
    typer.echo(json.dumps({**document.fields, **results}))


def _parse(line: str, number: int, where: str) -> Document:
    try:
        fields = json.loads(line)
    except RecursionError as error:
        raise BedsideError(f"{where} is nested too deeply.") from error
    except ValueError as error:
        raise BedsideError(f"{where} is not JSON. For plain text, leave out --jsonl.") from error
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise BedsideError(f'{where} is not an object with a "text" string.')
    return _document(fields, number, where)


def _document(fields: dict[str, Any], number: int, where: str) -> Document:
    text = fields["text"]
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise BedsideError(f"{where} is longer than {MAX_DOCUMENT_CHARACTERS:,} characters. Split it.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise BedsideError(f"{where} holds half of a surrogate pair, which is not a character.") from error
    fields = {"id": number, **fields}
    return Document(fields["id"], text, fields)
