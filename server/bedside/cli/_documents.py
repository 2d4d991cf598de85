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
    from bedside.files import parse_json_lines, read_text

    content = read_text(source)
    if not jsonl:
        return [_document({"text": content}, 1, str(source))]
    lines = parse_json_lines(content, str(source))
    return [_document(fields, number, f"{source}, line {number}") for number, fields in lines]


def print_json(document: Document, **results: Any) -> None:
    """Prints the input's keys, with `results` added or put in their place."""
    typer.echo(json.dumps({**document.fields, **results}))


def _document(fields: dict[str, Any], number: int, where: str) -> Document:
    text = fields.get("text")
    if not isinstance(text, str):
        raise BedsideError(f'{where} has no "text" string.')
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise BedsideError(f"{where} is longer than {MAX_DOCUMENT_CHARACTERS:,} characters. Split it.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise BedsideError(f"{where} holds half of a surrogate pair, which is not a character.") from error
    fields = {"id": number, **fields}
    return Document(fields["id"], text, fields)
