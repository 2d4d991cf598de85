"""Labelled handovers, read from marked-up text or from JSON lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bedside.errors import BedsideError
from bedside.files import parse_json_lines, read_text, split_lines
from bedside.form.headings.features import MODEL_FOLDER
from bedside.form.headings.labels import LABELS_BY_SHORT_NAME, NO_HEADING, Heading, label_named
from bedside.form.headings.tokens import tokenize
from bedside.scoring.annotations import Span, token_labels

MAX_FILE_BYTES = 10_000_000

_MARKED = re.compile(r"\[([^\s\[\]]+)\s+([^\s\[\]][^\[\]]*)\]")
_PRONOUNS = ("he", "she", "him", "his", "her")
_GENDER = LABELS_BY_SHORT_NAME["gender"]
_SHORT_NAMES = {label: name for name, label in LABELS_BY_SHORT_NAME.items()}
_BRACKETS_AS_PARENTHESES = str.maketrans("[]\r\n", "()  ")


@dataclass(frozen=True, slots=True)
class Example:
    """A handover with the right label for each of its tokens, which are (start, end) in `text`."""

    text: str
    tokens: list[tuple[int, int]]
    labels: list[str]

    @property
    def spans(self) -> list[Span]:
        pairs = zip(self.tokens, self.labels, strict=True)
        return [Span(*token, label) for token, label in pairs if label != NO_HEADING]


def packaged_examples() -> list[Example]:
    paths = sorted((MODEL_FOLDER / "handovers").glob("*.txt"))
    return [example for path in paths for example in read_examples(path)]


def read_examples(path: Path) -> list[Example]:
    """One handover a line: a JSON object, or text in which `[heading words]` marks each heading."""
    content = read_text(path, max_bytes=MAX_FILE_BYTES)
    lines: Iterable[tuple[int, str | dict[str, Any]]]
    if content.lstrip().startswith("{"):
        lines = parse_json_lines(content, str(path))
    else:
        numbered = enumerate(map(str.strip, split_lines(content)), 1)
        lines = ((number, line) for number, line in numbered if line and not line.startswith("#"))
    examples = []
    for number, line in lines:
        try:
            examples.append(from_markup(line) if isinstance(line, str) else _from_json(line))
        except ValueError as error:
            raise BedsideError(f"{path}, line {number}: {error}.") from error
    if not examples:
        raise BedsideError(f"{path} holds no handovers.")
    return examples


def from_markup(line: str) -> Example:
    """Raises ValueError for a stray bracket or an unknown heading, or if nothing is marked."""
    # Splitting gives plain text, a heading's name and its words in turn, and ends in plain text.
    text, *parts = _MARKED.split(line)
    spans = []
    for name, words, plain in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        spans.append(Span(len(text), len(text) + len(words), label_named(name)))
        text += words + plain
    if "[" in text or "]" in text:
        raise ValueError("a bracket is not part of a mark such as [bed bed 4]")
    if not spans:
        raise ValueError("no heading is marked. Mark them as in [bed bed 4], or begin a comment with #")
    marked = _from_spans(text, spans)
    labels = [
        _GENDER if label == NO_HEADING and text[start:end].lower() in _PRONOUNS else label
        for (start, end), label in zip(marked.tokens, marked.labels, strict=True)
    ]
    return Example(text, marked.tokens, labels)


def to_markup(text: str, headings: Iterable[Heading]) -> str:
    """One line that `from_markup` reads. Pronouns go unmarked, since they always stand for gender."""
    text = text.translate(_BRACKETS_AS_PARENTHESES)
    line, written = "", 0
    for heading in headings:
        words = text[heading.start : heading.end]
        if not (heading.label == _GENDER and words.lower() in _PRONOUNS):
            line += f"{text[written : heading.start]}[{_SHORT_NAMES[heading.label]} {words}]"
            written = heading.end
    return (line + text[written:]).strip()


def _from_json(record: dict[str, Any]) -> Example:
    match record:
        case {"text": str(text), "tokens": list(tokens)}:
            spans = sorted(_span(token, text) for token in tokens)
            return Example(text, [span[:2] for span in spans], [str(span.label) for span in spans])
        case {"text": str(text), "spans": list(spans)}:
            return _from_spans(text, [_span(span, text) for span in spans])
    raise ValueError('expected "text", with a list of "spans" or of "tokens"')


def _span(item: object, text: str) -> Span:
    match item:
        case {"start": int(start), "end": int(end), "label": str(label)} | [
            _,
            int(start),
            int(end),
            str(label),
        ]:
            if not 0 <= start < end <= len(text):
                raise ValueError(f"the span {start}:{end} is empty or lies outside the text")
            return Span(start, end, label if label == NO_HEADING else label_named(label))
    raise ValueError('a span is {"start", "end", "label"}, and a token is [text, start, end, label]')


def _from_spans(text: str, spans: list[Span]) -> Example:
    tokens = [(token.start, token.end) for token in tokenize(text)]
    return Example(text, tokens, token_labels(tokens, spans))
