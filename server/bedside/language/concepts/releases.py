"""Reading UMLS releases, OBO ontologies and SSSOM mappings, a line at a time."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from bedside.errors import BedsideError
from bedside.language.concepts.inventory import CONDITION_TYPES, CUI
from bedside.language.concepts.terminology import Fact, Term
from bedside.tables import SEPARATORS, column_name

Records = Iterator[Term | Fact]
Progress = Callable[[int], None]  # told of each further stretch of bytes read

MAX_LINE_BYTES = 1_000_000

_PROGRESS_LINES = 20_000
_RRF_COLUMNS = {"MRCONSO.RRF": 18, "MRSTY.RRF": 6, "MRDEF.RRF": 8}
_PLAINEST_DEFINERS = ("MEDLINEPLUS", "CHV", "NCI", "MSH")
_LONGEST_DEFINITION = 300
_UMLS_REFERENCE = re.compile(r"(?:umls(?:_cui)?:|\S*/umls/id/)(C\d{7})\b", re.IGNORECASE)
_OBO_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"(.*)')
_SSSOM_COLUMNS = ("subject_id", "predicate_id", "object_id")


@dataclass(frozen=True, slots=True)
class Release:
    """A vocabulary on disk. Importing another of the same `name` replaces it."""

    name: str
    files: tuple[Path, ...]
    reader: Callable[[Path, Progress], Records]

    @property
    def size_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.files)

    def records(self, progress: Progress) -> Records:
        """Raises BedsideError, naming the line, on reaching one that is broken."""
        return chain.from_iterable(self.reader(path, progress) for path in self.files)


def find_release(path: Path) -> Release:
    if not path.exists():
        raise BedsideError(f"{path} does not exist.")
    suffix = path.suffix.lower()
    if path.is_dir() or suffix == ".rrf":
        return _umls_release(path if path.is_dir() else path.parent)
    name = re.sub(r"[^\w-]", "-", path.name.lower().partition(".")[0]) or "ontology"
    name += "-mappings" * (suffix != ".obo") if name != "umls" else "-ontology"
    if suffix == ".obo":
        return Release(name, (path,), _obo)
    if suffix in (".tsv", ".csv", ".sssom"):
        return Release(name, (path,), _sssom)
    raise BedsideError(
        f"{path} is not a UMLS folder, an .obo file or an SSSOM .tsv file. Unpack any archive."
    )


def _umls_release(folder: Path) -> Release:
    for place in (folder, folder / "META", *sorted(folder.glob("*/META"))):
        present = {path.name.upper(): path for path in place.glob("*")}
        if "MRCONSO.RRF" in present:
            return Release("umls", tuple(present[name] for name in _RRF_COLUMNS if name in present), _rrf)
    raise BedsideError(f"{folder} holds no MRCONSO.RRF. Name the META folder of a UMLS release.")


def _lines(path: Path, progress: Progress) -> Iterator[tuple[int, str]]:
    """Each line that holds something, with its number."""
    number = reported = 0
    try:
        # Latin-1 keeps each byte as it is, so any line end is found and a bad byte is traced to its line.
        with path.open("rb") as file, io.TextIOWrapper(file, "latin-1") as lines:
            while line := lines.readline(MAX_LINE_BYTES):
                number += 1
                if len(line) == MAX_LINE_BYTES:
                    raise BedsideError(f"{path}, line {number}: longer than {MAX_LINE_BYTES:,} bytes.")
                if text := line.encode("latin-1").decode().lstrip("\ufeff").rstrip(" \t\n"):
                    yield number, text
                if number % _PROGRESS_LINES == 0:
                    progress(file.tell() - reported)
                    reported = file.tell()
            progress(file.tell() - reported)
    except UnicodeDecodeError as error:
        raise BedsideError(f"{path}, line {number}: not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise BedsideError(f"Cannot read {path}: {error.strerror}.") from error


def _rrf(path: Path, progress: Progress) -> Records:
    name = path.name.upper()
    read = {"MRCONSO.RRF": _names, "MRSTY.RRF": _types, "MRDEF.RRF": _definitions}[name]
    return read(_rrf_rows(path, _RRF_COLUMNS[name], progress))


def _rrf_rows(path: Path, columns: int, progress: Progress) -> Iterator[list[str]]:
    for number, line in _lines(path, progress):
        cells = line.split("|")
        if len(cells) != columns + 1 or not CUI.fullmatch(cells[0]):
            raise BedsideError(
                f"{path}, line {number}: expected a concept id and {columns} fields, each ending in |. "
                "The file may be cut short."
            )
        yield cells


def _names(rows: Iterator[list[str]]) -> Records:
    previous = None
    for (
        cui,
        language,
        status,
        _,
        variant,
        _,
        preferred,
        *_,
        source,
        kind,
        _,
        text,
        _,
        suppressed,
        _,
        _,
    ) in rows:
        if language != "ENG" or suppressed in ("O", "E", "Y") or not text:
            continue
        yield Term(cui, text)
        if (status, variant, preferred) == ("P", "PF", "Y"):
            yield Fact(cui, "name", 0, text)
        elif cui != previous:
            yield Fact(cui, "name", 1, text)  # a subset may lack the preferred name's source
        if source == "CHV":
            yield Fact(cui, "consumer", kind != "PT", text)
        previous = cui


def _types(rows: Iterator[list[str]]) -> Records:
    for cui, _, _, semantic_type, *_ in rows:
        yield Fact(cui, "type", semantic_type not in CONDITION_TYPES, semantic_type)


def _definitions(rows: Iterator[list[str]]) -> Records:
    for cui, _, _, _, source, definition, suppressed, *_ in rows:
        # Translations carry their language in the source's name, as MSHFRE and SCTSPA do.
        translated = re.fullmatch(r"(?:MSH|MDR|SCT|MEDLINEPLUS_)[A-Z]{3}", source)
        if suppressed not in ("O", "E", "Y") and not translated:
            rank = (
                _PLAINEST_DEFINERS.index(source) if source in _PLAINEST_DEFINERS else len(_PLAINEST_DEFINERS)
            )
            yield Fact(cui, "definition", rank, first_sentence(definition))


def first_sentence(definition: str) -> str:
    text = " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", definition)).split())
    sentence = re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", text, maxsplit=1)[0]
    return sentence if len(sentence) <= _LONGEST_DEFINITION else sentence[:_LONGEST_DEFINITION] + "…"


def _obo(path: Path, progress: Progress) -> Records:
    tags: list[tuple[int, str, str]] | None = None  # of the [Term] being read
    opened = 0
    for number, line in chain(_lines(path, progress), [(0, "[End]")]):
        line = line.strip()
        if line.startswith("[") and line.endswith("]"):
            if tags is not None:
                yield from _obo_term(path, opened, tags)
            tags, opened = [] if line == "[Term]" else None, number
        elif line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise BedsideError(f"{path}, line {number}: expected `tag: value`, as in an OBO file.")
            if tags is not None:
                tags.append((number, tag, value.strip()))


def _obo_term(path: Path, opened: int, tags: list[tuple[int, str, str]]) -> Records:
    plain = {tag: re.sub(r"\s+(?:!.*|\{.*\})$", "", value) for _, tag, value in tags}
    if not plain.get("id"):
        raise BedsideError(f"{path}, line {opened}: this term has no id. The file may be cut short.")
    if plain.get("is_obsolete") == "true" or "name" not in plain:
        return
    concept = plain["id"]
    yield Term(concept, plain["name"])
    yield Fact(concept, "name", 0, plain["name"])
    for number, tag, value in tags:
        if tag == "xref" and (reference := _UMLS_REFERENCE.match(value)):
            yield Fact(concept, "cui", "equivalentTo" not in value, reference[1].upper())
        elif tag in ("def", "synonym"):
            quoted = _OBO_QUOTED.match(value)
            if quoted is None:
                raise BedsideError(f"{path}, line {number}: the {tag} is not in quotes that close.")
            text, qualifiers = re.sub(r"\\(.)", r"\1", quoted[1].replace(r"\n", " ")), quoted[2].split()
            if tag == "def":
                yield Fact(concept, "definition", 0, first_sentence(text))
            elif "EXACT" in qualifiers or "ABBREVIATION" in map(str.upper, qualifiers):
                yield Term(concept, text)
                if "layperson" in qualifiers:
                    yield Fact(concept, "consumer", 0, text)


def _sssom(path: Path, progress: Progress) -> Records:
    header: list[str] = []
    separator = ""
    for number, line in _lines(path, progress):
        if line.lstrip('" ').startswith("#") or not line.strip(SEPARATORS + " "):
            continue
        if not header:
            separator = max(SEPARATORS, key=line.count)
            names = [column_name(cell) for cell in _cells(line, separator)]
            header = names if set(_SSSOM_COLUMNS) <= set(names) else []
            continue
        row = dict(zip(header, _cells(line, separator), strict=False))
        if not all(row.get(column) for column in _SSSOM_COLUMNS):
            raise BedsideError(
                f"{path}, line {number}: a mapping needs a subject, a predicate and an object on one line."
            )
        if row["predicate_id"].endswith(("exactMatch", "equivalentClass")) and not row.get(
            "predicate_modifier"
        ):
            yield from _mapping(row, f"{path}, line {number}")
    if not header:
        raise BedsideError(f"{path} needs an SSSOM header row, with {', '.join(_SSSOM_COLUMNS)}.")


def _mapping(row: dict[str, str], place: str) -> Records:
    for side, other in (("subject", "object"), ("object", "subject")):
        if "umls" not in row[f"{other}_id"].lower():
            continue
        reference = _UMLS_REFERENCE.match(row[f"{other}_id"])
        if reference is None:
            raise BedsideError(f"{place}: {row[f'{other}_id']} is not a UMLS id. The file may be cut short.")
        concept = row[f"{side}_id"]
        yield Fact(concept, "cui", 0, reference[1].upper())
        for rank, label in enumerate((row.get(f"{side}_label"), row.get(f"{other}_label"))):
            if label:
                yield Term(concept, label)
                yield Fact(concept, "name", rank, label)


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
