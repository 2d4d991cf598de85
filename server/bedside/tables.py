"""Tables as people save them: any separator, a title above the header, empty rows, any header case."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from bedside.errors import BedsideError
from bedside.files import MAX_FILE_BYTES, read_text

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\0"  # `read_text` refuses it, so a one-column table keeps its commas
MAX_ROWS_ABOVE_HEADER = 50

csv.field_size_limit(MAX_FILE_BYTES)

_Record = tuple[int, list[str]]  # the line it starts on, and its cells


class Row(dict[str, str]):
    """Stripped cells by column name. `place` is "FILE, line N", to begin a message with."""

    place: str
    line: int


def column_name(heading: str) -> str:
    """One spelling for a heading: "Heard As" and "heard-as" are both `heard_as`."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def read_rows(
    source: Path | str,
    required: Sequence[str],
    *,
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    name: str = "The table",
    headerless: bool = False,
    comment: str | None = None,
) -> list[Row]:
    """The rows of a CSV or TSV file (a `Path`) or of its text (a `str`, called `name` in messages).

    The header is the first row that holds every `required` column, under its own name or, failing
    that, the first of its `aliases` present. Rows hold those, the `optional` ones (empty if absent)
    and any others. With `headerless`, a table with no header is read as `required` then `optional`.
    Rows that begin with `comment` are passed over.
    """
    text = source
    if not isinstance(text, str):
        text, name = read_text(text), str(source)
    columns = [*required, *optional]
    found = _find_header(text, required, aliases or {})
    if found:
        separator, header_line, headings = found
        names = _rename(headings, aliases or {})
    elif headerless:
        separator, header_line, headings, names = _commonest_separator(text, len(columns)), 0, [], columns
    else:
        wanted = " and ".join(" or ".join([column, *(aliases or {}).get(column, ())]) for column in required)
        raise BedsideError(f"{name} needs a header row with the columns {wanted}.")
    for column in columns:
        if names.count(column) > 1:
            raise BedsideError(f"{name}, line {header_line}: two columns are called {column}.")

    blank = dict.fromkeys([*names, *optional], "")
    rows = []
    for line, cells in _all_records(text, separator, name, header_line):
        if cells == headings or (comment and cells[0].startswith(comment)):
            continue
        row = Row(blank)
        row.line, row.place = line, f"{name}, line {line}"
        if any(cells[len(names) :]):
            raise BedsideError(
                f"{row.place}: more cells than the {len(names)} columns. "
                f"Put double quotes around text that holds {separator!r}."
            )
        row.update(zip(names, cells, strict=False))
        row.pop("", None)
        rows.append(row)
    return rows


def _rename(headings: Iterable[str], aliases: Mapping[str, Sequence[str]]) -> list[str]:
    names = [column_name(heading) for heading in headings]
    for column, others in aliases.items():
        present = next((other for other in (column, *others) if other in names), None)
        names = [column if name == present else name for name in names]
    return names


def _find_header(
    text: str, required: Sequence[str], aliases: Mapping[str, Sequence[str]]
) -> tuple[str, int, list[str]] | None:
    """The separator, line and cells of the earliest header, or of the widest reading of that line."""
    headers = []
    top = list(islice(_filled_lines(io.StringIO(text, newline="")), MAX_ROWS_ABOVE_HEADER))
    for separator in NO_SEPARATOR + SEPARATORS:
        # A line at a time, so that a stray quote in a title cannot swallow the header.
        for number, line in top:
            record = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            cells = [cell.strip() for cell in record]
            if set(required) <= set(_rename(cells, aliases)):
                headers.append((separator, number, cells))
                break
    return min(headers, key=lambda header: (header[1], -len(header[2])), default=None)


def _filled_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip(SEPARATORS + " \r\n"))


def _commonest_separator(text: str, column_count: int) -> str:
    if column_count == 1:
        return NO_SEPARATOR
    # Nobody types a tab inside a cell, so one tab outweighs any number of commas.
    return "\t" if "\t" in text else max(SEPARATORS, key=text.count)


def _all_records(text: str, separator: str, name: str, header_line: int) -> list[_Record]:
    try:
        return list(_records(text, separator, name, header_line, quoted=True))
    except BedsideError:
        if separator not in ("\t", NO_SEPARATOR):
            raise
        # Spreadsheets quote the cells of a TSV file; most programs write quotes as plain text.
        return list(_records(text, separator, name, header_line, quoted=False))


def _records(text: str, separator: str, name: str, header_line: int, *, quoted: bool) -> Iterator[_Record]:
    reader = csv.reader(
        islice(io.StringIO(text, newline=""), header_line, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = header_line + 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise BedsideError(
            f'{name}, line {line}: a quoted cell is not closed properly. Write a quote inside it as "".'
        ) from error
