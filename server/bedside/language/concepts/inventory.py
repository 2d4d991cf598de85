"""The senses that Bedside knows and the short forms that name them: packaged, then the ward's own."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from bedside.errors import BedsideError
from bedside.language.concepts.concept import Sense
from bedside.language.phrases import term_key
from bedside.language.spelling import respell
from bedside.resources import CONFIG
from bedside.settings import Locale
from bedside.tables import Row, read_rows

FOLDER = CONFIG / "concepts"
CUI = re.compile(r"C\d{7}")
SLOT = "_"  # stands for the short form in cues and examples
ORDINARY_TYPE = "Ordinary Word"

CONDITION_TYPES = frozenset(
    {
        "Disease or Syndrome",
        "Injury or Poisoning",
        "Mental or Behavioral Dysfunction",
        "Neoplastic Process",
        "Sign or Symptom",
    }
)

_USUAL_WEIGHT = 5.0
_WARD_WEIGHT = 20.0  # a ward lists the sense that it means
_RAREST_WEIGHT = 0.2  # what 0 stands for: not said in this country, but staff move
_ORDINARY_WEIGHT = 10.0
_SHORT_FORM = re.compile(r"(?P<spelling>[^:]*[^\W_][^:]*?)(?::(?P<weights>\d+(?:/\d+/\d+)?))?")
_OPTIONAL_COLUMNS = ("semantic_type", "wording", "plain", "other_names", "cui", "source", "cues", "examples")
_ALIASES = {"short_forms": ("short_form", "abbreviation", "acronym"), "expansion": ("meaning", "sense")}


@dataclass(frozen=True, slots=True)
class Usage:
    """How a sense is used. A cue is a word that comes with it, or neighbours around `SLOT`."""

    name: str
    semantic_type: str
    description: str
    cues: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to read a short form. `sense` is None where it is the ordinary word."""

    sense: Sense | None
    usage: Usage
    weight: float = _USUAL_WEIGHT
    spellings: tuple[str, ...] = ()
    certain: bool = True  # False if the name only resembles what was written


def form_key(short_form: str) -> str:
    """A short form without its case, dots, hyphens and spaces: "b.d." and "BD" are one."""
    return re.sub(r"[\s.'’\-‐‑]", "", short_form.casefold())


class Inventory:
    """Raises BedsideError, naming the line, if a table in `ward_folder` cannot be read."""

    def __init__(self, locale: Locale, ward_folder: Path | None = None) -> None:
        self.locale = locale
        self.readings: dict[str, list[Reading]] = {}  # by `form_key`
        self.senses: dict[str, Sense] = {}  # by the `term_key` of the expansion
        self.conditions: dict[str, Sense] = {}  # by the `term_key` of each spoken name
        self.ids = {row["name"]: (row["cui"], row["source"]) for row in _table(FOLDER / "ids.tsv")}
        self._usage = {name: use for path in FOLDER.glob("usage/*.toml") for name, use in _toml(path).items()}
        self._warnings = _warnings()
        for path in sorted(FOLDER.glob("senses/*.tsv")):
            for row in _sense_rows(path):
                self._add(row, _USUAL_WEIGHT)

        ordinary = _toml(FOLDER / "ordinary.toml")
        self.capitals = frozenset(ordinary["capitals"].split())
        self.names = frozenset(ordinary["names"].split())
        self.letters = frozenset(ordinary["letters"].split())
        self.on_request = frozenset(ordinary["on_request"].split())
        for word, use in ordinary["weighed"].items():
            usage = Usage(word, ORDINARY_TYPE, word, tuple(use["cues"]), tuple(use["examples"]))
            spellings = (word.title(),) if use.get("is_a_name") else (word,)
            self.readings[word].append(Reading(None, usage, use.get("weight", _ORDINARY_WEIGHT), spellings))

        for path in _ward_tables(ward_folder) if ward_folder else ():
            for row in _sense_rows(path):
                self._add(row, _WARD_WEIGHT)

    def _add(self, row: Row, usual_weight: float) -> None:
        name = row["expansion"]
        sense = self._sense(row)
        use = self._usage.get(name, {})
        examples = _split(row["examples"], ";")
        if any(example.count(SLOT) != 1 for example in examples):
            raise BedsideError(f"{row.place}: write each example with one {SLOT} in the short form's place.")
        usage = Usage(
            name,
            sense.semantic_type,
            f"{name}. {row['plain']}",
            (*use.get("cues", ()), *_split(row["cues"], ",")),
            (*use.get("examples", ()), *examples),
        )
        self.senses[term_key(name)] = sense
        spoken = _split(row["other_names"], ",") + [name] * (sense.semantic_type in CONDITION_TYPES)
        for spoken_name in spoken:
            for spelling in (spoken_name, respell(spoken_name, "en-US")):
                self.conditions[term_key(spelling)] = sense

        forms = defaultdict(list)
        for spelling, weight in self._short_forms(row, usual_weight):
            forms[form_key(spelling)].append((spelling, weight))
        for key, spelt in forms.items():
            warning = self._warnings.get((key, name))
            warned = replace(sense, warning=warning) if warning else sense
            reading = Reading(warned, usage, spelt[0][1], tuple(spelling for spelling, _ in spelt))
            others = [other for other in self.readings.get(key, ()) if other.usage.name != name]
            self.readings[key] = [*others, reading]

    def _sense(self, row: Row) -> Sense:
        """A row that repeats a known expansion keeps whatever it leaves blank."""
        name, cui = row["expansion"], row["cui"].upper()
        if not name:
            raise BedsideError(f"{row.place}: the expansion is missing.")
        if cui and not CUI.fullmatch(cui):
            raise BedsideError(f"{row.place}: {cui} is not a UMLS id, which is C and seven digits.")
        known = self.senses.get(term_key(name))
        if known is None:
            known_cui, known_source = self.ids.get(name, (None, None))
            known = Sense(name, known_cui, name, "", known_source, name)
        return Sense(
            expansion=self.spelt(name),
            cui=cui or known.cui,
            plain=self.spelt(row["plain"] or known.plain),
            semantic_type=row["semantic_type"] or known.semantic_type,
            source=(row["source"] or "the ward's table") if cui else known.source,
            wording=self.spelt(row["wording"] or known.wording),
        )

    def spelt(self, british: str) -> str:
        return respell(british, self.locale) if self.locale == "en-US" else british

    def _short_forms(self, row: Row, usual_weight: float) -> Iterator[tuple[str, float]]:
        """Reads "PT", "PT:7" or "PT:5/5/7": one weight, or one each for Australia, Britain and America."""
        for listed in _split(row["short_forms"], ","):
            match = _SHORT_FORM.fullmatch(listed)
            if match is None:
                raise BedsideError(f"{row.place}: write {listed!r} like PT, PT:7 or PT:5/5/7.")
            weights = match["weights"].split("/") if match["weights"] else [usual_weight]
            weight = weights[get_args(Locale).index(self.locale) % len(weights)]
            yield match["spelling"], max(float(weight), _RAREST_WEIGHT)


def _warnings() -> dict[tuple[str, str], str]:
    return {
        (form_key(short_form), sense): f"Do not use ({entry['listed_by']}). {entry['warning']}"
        for entry in _toml(FOLDER / "unsafe.toml")["unsafe"]
        for short_form in entry["short_forms"]
        for sense in entry["senses"]
    }


def _ward_tables(folder: Path) -> list[Path]:
    """Without the hidden and lock files that macOS and spreadsheets leave beside them."""
    return sorted(path for path in folder.glob("[!.~]*") if path.suffix.lower() in (".csv", ".tsv"))


def _sense_rows(path: Path) -> list[Row]:
    return read_rows(path, ["short_forms", "expansion"], optional=_OPTIONAL_COLUMNS, aliases=_ALIASES)


def _table(path: Path) -> list[Row]:
    return read_rows(path, ["name", "cui", "source"])


def _toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def _split(cell: str, separator: str) -> list[str]:
    return [part.strip() for part in cell.split(separator) if part.strip()]
