"""Imported vocabularies: one SQLite file each, replaced whole or not at all."""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock

from bedside.errors import BedsideError
from bedside.language.concepts.concept import Sense
from bedside.language.phrases import term_key
from bedside.language.spelling import respell

FOLDER_NAME = "terminology"
FORMAT_VERSION = 1

_BATCH_ROWS = 20_000
_MOST_SENSES = 12
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -64000;
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE terms (key TEXT NOT NULL, concept TEXT NOT NULL, is_short INTEGER NOT NULL);
    CREATE TABLE facts (concept, field, rank, value, PRIMARY KEY (concept, field, rank, value)) WITHOUT ROWID;
"""
_SHORT_FORM = re.compile(r"(?=.*[A-Z].*[A-Z])[\w&/+-]{2,10}")
_SPELT_OUT = re.compile(r"(?P<short>[A-Z][A-Z\d]{1,9}) - .+")  # as SNOMED CT writes them


class Term(NamedTuple):
    """A name by which a concept can be found."""

    concept: str
    text: str


class Fact(NamedTuple):
    """Of several values for one field, that of lowest rank is shown."""

    concept: str
    field: Literal["cui", "name", "type", "definition", "consumer"]
    rank: int
    value: str


def looks_short(text: str) -> bool:
    return _SHORT_FORM.fullmatch(text) is not None and (len(text) <= 6 or not text.isalpha())


def store(records: Iterable[Term | Fact], path: Path) -> int:
    """Writes a vocabulary in bounded memory and returns its number of terms. On failure, `path` is kept."""
    partial = path.with_suffix(".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            try:
                partial.unlink(missing_ok=True)
                count = _write(records, partial)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise BedsideError(f"Cannot write {path}: {error}.") from error
    return count


def _write(records: Iterable[Term | Fact], path: Path) -> int:
    count = 0
    remaining = iter(records)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)
        while batch := list(islice(remaining, _BATCH_ROWS)):
            terms = [record for record in batch if isinstance(record, Term)]
            facts = [record for record in batch if isinstance(record, Fact)]
            database.executemany("INSERT INTO terms VALUES (?, ?, ?)", _term_rows(terms))
            database.executemany("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?)", facts)
            count += len(terms)
        if not count:
            raise BedsideError("The vocabulary holds no English terms, so nothing was imported.")
        database.commit()
        # The last commit alone reaches for the disk, before the file takes the old one's place.
        database.executescript("PRAGMA synchronous = FULL; CREATE INDEX terms_by_key ON terms (key);")
    return count


def _term_rows(terms: list[Term]) -> list[tuple[str, str, bool]]:
    """In order and without repeats: a release gives each name once for every source that has it."""
    rows = []
    for concept, text in terms:
        spelt_out = _SPELT_OUT.fullmatch(text)
        name = spelt_out["short"] if spelt_out else text
        rows.append((term_key(name), concept, looks_short(name)))
    return list(dict.fromkeys(rows))


class Terminology:
    """Thread-safe."""

    def __init__(self, path: Path) -> None:
        self._name = "UMLS" if path.stem == "umls" else path.stem
        self._lock = threading.Lock()
        try:
            uri = f"{path.resolve().as_uri()}?mode=ro"
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
        except sqlite3.Error as error:
            raise BedsideError(f"Cannot read {path}: {error}. Import it again, or delete it.") from error
        if version != FORMAT_VERSION:
            raise BedsideError(f"{path} is not in this version's format. Import it again, or delete it.")

    def senses(self, name: str, *, short: bool) -> list[Sense]:
        """The concepts that have this name, among the short forms or else among the full names."""
        key = term_key(name)
        query = """
            SELECT concept, field, value FROM facts WHERE concept IN
                (SELECT DISTINCT concept FROM terms WHERE key IN (?, ?) AND is_short = ? LIMIT ?)
            ORDER BY concept, field, rank DESC, value DESC
        """
        with self._lock:
            rows = self._database.execute(query, (key, respell(key, "en-US"), short, _MOST_SENSES)).fetchall()
        concepts: dict[str, dict[str, str]] = defaultdict(dict)
        for concept, field, value in rows:
            concepts[concept][field] = value
        return [self._sense(concept, facts) for concept, facts in concepts.items() if "name" in facts]

    def _sense(self, concept: str, facts: dict[str, str]) -> Sense:
        cui = concept if self._name == "UMLS" else facts.get("cui")
        wording = facts.get("consumer", facts["name"])
        plain = facts.get("definition", wording)
        return Sense(facts["name"], cui, plain, facts.get("type", ""), cui and self._name, wording)
