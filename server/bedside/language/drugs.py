"""The drug table: every name of a drug, with its ingredients and classes."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bedside.language.phrases import term_key
from bedside.resources import CONFIG
from bedside.settings import Locale

# The class of names that are as often a blood result as a medicine, such as potassium.
MEASURED_IN_BLOOD = "measured in blood"

_NAME = re.compile(r"(?P<name>.+?)(?: \((?P<countries>[A-Z ]+)\))?")


@dataclass(frozen=True, slots=True)
class Drug:
    """One name of a drug, as it is written. A name that the table lacks has no classes."""

    name: str
    ingredients: tuple[str, ...]
    classes: frozenset[str] = frozenset()
    local: bool = True  # False for a brand of another country


@dataclass(frozen=True, slots=True)
class DrugMention:
    start: int
    end: int
    drug: Drug


@cache
def drug_table(locale: Locale) -> dict[str, Drug]:
    """Drugs by the `term_key` of each name. A brand that differs by country has its local meaning."""
    groups = tomllib.loads((CONFIG / "vocabulary" / "drugs.toml").read_text("utf-8"))
    combinations = groups.pop("combinations")
    classes = {name: frozenset(group.split(", ")) for group, drugs in groups.items() for name in drugs}
    entries = {name: names for drugs in (*groups.values(), combinations) for name, names in drugs.items()}
    table: dict[str, Drug] = {}
    for entry, names in entries.items():
        ingredients = tuple(entry.split(" + "))
        its_classes = frozenset().union(*(classes[ingredient] for ingredient in ingredients))
        own_name = [] if entry in combinations else [(entry, True)]
        for name, local in (*own_name, *_names(names, locale)):
            if local or term_key(name) not in table:
                table[term_key(name)] = Drug(name, ingredients, its_classes, local)
    return table


def _names(names: str, locale: Locale) -> Iterator[tuple[str, bool]]:
    for listed in filter(None, names.split(", ")):
        match = _NAME.fullmatch(listed)
        assert match is not None
        yield match["name"], match["countries"] is None or locale[-2:] in match["countries"]
