"""Reads transcripts from TRN, CSV, JSON lines, a text file or a folder, and pairs them by id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from bedside.errors import BedsideError
from bedside.files import parse_json_lines, read_text, split_lines
from bedside.scoring.options import Format
from bedside.tables import column_name, read_rows

ID_COLUMNS = ("id", "src", "utterance_id", "utt_id", "document_id", "document", "file", "filename", "name")
_TEXT_COLUMNS = ("text", "transcript", "transcription", "sentence")
REFERENCE_COLUMNS = ("multiscript", "reference", "ref", *_TEXT_COLUMNS)
HYPOTHESIS_COLUMNS = ("hypothesis", "hyp", "prediction", *_TEXT_COLUMNS)

_FORMATS: dict[str, Format] = {
    ".trn": "trn",
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}
_TRN_COMMENTS = (";;", "**")
_ENDS_IN_AN_ID = re.compile(r"\([^\s()]+\)\s*$")
_AUDIO_OR_TEXT_SUFFIX = re.compile(r"\.(?:wav|flac|ogg|opus|mp3|m4a|webm|wma|txt)$", re.IGNORECASE)
_SNIFFED_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    place: str = ""  # the file and line, for messages
    columns: Mapping[str, Any] = field(default_factory=dict)
    format: Format = "text"


class Pairing(NamedTuple):
    references: list[Document]
    hypotheses: list[Document]
    without_hypothesis: list[str]
    without_reference: list[str]


def read_corpus(path: Path, text_columns: Sequence[str], file_format: Format | None = None) -> list[Document]:
    """In a table or JSON, the text is under the first of `text_columns` that is there."""
    if path.is_dir():
        documents = _read_folder(path)
    else:
        text, name = read_text(path), str(path)
        match file_format or _FORMATS.get(path.suffix.lower()) or _format_of(text, text_columns):
            case "trn":
                documents = list(_read_trn(text, name))
            case "csv":
                documents = list(_read_table(text, name, text_columns))
            case "jsonl":
                documents = list(_read_json_lines(text, name, text_columns))
            case "text":
                documents = [Document(path.stem, text)]
    if not documents:
        raise BedsideError(f"{path} holds no documents.")
    return documents


def pair_documents(
    references: Sequence[Document], hypotheses: Sequence[Document], *, count_missing: bool = False
) -> Pairing:
    """With `count_missing`, a reference with no hypothesis is paired with silence instead of left out."""
    if _is_lone_text(references) and _is_lone_text(hypotheses):
        return Pairing(list(references), list(hypotheses), [], [])
    # sclite ignores the case of ids.
    ignore_case = any(side[0].format == "trn" for side in (references, hypotheses))
    said, heard = by_id(references, ignore_case), by_id(hypotheses, ignore_case)
    if said.keys().isdisjoint(heard):
        raise BedsideError(
            f"No id is on both sides: the references begin with {references[0].id!r} "
            f"and the hypotheses with {hypotheses[0].id!r}."
        )
    scored = [key for key in said if count_missing or key in heard]
    return Pairing(
        [said[key] for key in scored],
        [heard.get(key) or Document(said[key].id, "") for key in scored],
        [document.id for key, document in said.items() if key not in heard],
        [document.id for key, document in heard.items() if key not in said],
    )


def by_id(documents: Iterable[Document], ignore_case: bool = False) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in documents:
        first = found.setdefault(document.id.lower() if ignore_case else document.id, document)
        if first is not document:
            raise BedsideError(f"{document.place}: the id {document.id!r} is also at {first.place}.")
    return found


def with_columns(documents: Sequence[Document], table: Path) -> list[Document]:
    """Adds what a table of ids says about each document, such as its ward."""
    rows = read_rows(table, ["id"], aliases={"id": ID_COLUMNS})
    columns = {_document_id(row["id"], row.place).lower(): row for row in rows}
    return [
        replace(document, columns={**document.columns, **columns.get(document.id.lower(), {})})
        for document in documents
    ]


def _is_lone_text(documents: Sequence[Document]) -> bool:
    return len(documents) == 1 and not documents[0].place


def _format_of(text: str, text_columns: Sequence[str]) -> Format:
    """For a name that does not say, such as `.ref` or `.txt`."""
    top = text[:_SNIFFED_CHARACTERS]
    if re.match(r'\s*\{\s*"', top):
        return "jsonl"
    lines = [line for line in split_lines(top) if line.strip() and not line.startswith(_TRN_COMMENTS)]
    if len(text) > len(top):
        lines[-1:] = [] if len(lines) > 1 else [text.rstrip()[-200:]]
    for line in lines[:5]:
        headings = {column_name(cell) for cell in re.split(r"[\t,;|]", line[:1000])}
        if headings & {*ID_COLUMNS} and headings & {*text_columns, *REFERENCE_COLUMNS, *HYPOTHESIS_COLUMNS}:
            return "csv"
        if line.startswith('{"'):
            return "jsonl"
    with_ids = sum(_ENDS_IN_AN_ID.search(line[-200:]) is not None for line in lines)
    return "trn" if with_ids and 2 * with_ids >= len(lines) else "text"


def _read_folder(folder: Path) -> list[Document]:
    documents = []
    for path in sorted(folder.rglob("*.[tT][xX][tT]")):
        inside = path.relative_to(folder)
        if not any(part.startswith((".", "__MACOSX")) for part in inside.parts):
            name = _document_id(inside.with_suffix("").as_posix(), str(path))
            documents.append(Document(name, read_text(path), str(path), {"folder": inside.parent.as_posix()}))
    if not documents:
        raise BedsideError(f"{folder} holds no .txt files.")
    return documents


def _read_trn(text: str, name: str) -> Iterator[Document]:
    for number, line in enumerate(split_lines(text), 1):
        line = line.lstrip("\ufeff").rstrip()
        if not line or line.startswith(_TRN_COMMENTS):
            continue
        words, bracket, rest = line.rpartition("(")
        place = f"{name}, line {number}"
        if not bracket or not rest.endswith(")") or len(rest) == 1:
            raise BedsideError(
                f"{place}: a TRN line ends with its id in brackets. Begin a title or comment with ;;."
            )
        yield Document(rest[:-1].strip(), words, place, format="trn")


def _read_table(text: str, name: str, text_columns: Sequence[str]) -> Iterator[Document]:
    columns = [ID_COLUMNS[0], text_columns[0]]
    aliases = dict(zip(columns, (ID_COLUMNS[1:], text_columns[1:]), strict=True))
    for row in read_rows(text, columns, aliases=aliases, name=name):
        yield Document(_document_id(row["id"], row.place), row[text_columns[0]], row.place, row, "csv")


def _read_json_lines(text: str, name: str, text_columns: Sequence[str]) -> Iterator[Document]:
    text_key = None
    for number, record in parse_json_lines(text, name):
        place = f"{name}, line {number}"
        columns = {column_name(key): value for key, value in record.items()}
        # The first line settles the key, so that a later one cannot quietly supply the other side's text.
        text_key = text_key or next((key for key in text_columns if key in columns), None)
        words = columns.get(text_key or "")
        if not isinstance(words, str):
            raise BedsideError(f"{place}: no text under {text_key or ' or '.join(text_columns)}.")
        yield Document(json_id(columns, place), words, place, columns, "jsonl")


def json_id(record: Mapping[str, Any], place: str) -> str:
    key = next((key for key in ID_COLUMNS if key in record), "id")
    value = record.get(key)
    if not isinstance(value, str | int | float):
        raise BedsideError(f'{place}: no "id".')
    # `bedside transcribe` names each recording by its path.
    return _document_id(PurePath(str(value)).name if key == "file" else str(value), place)


def _document_id(name: str, place: str) -> str:
    """A recording and its transcript share an id, whichever of them a table names."""
    if not name.strip():
        raise BedsideError(f"{place}: the id is empty.")
    return _AUDIO_OR_TEXT_SUFFIX.sub("", name.strip())
