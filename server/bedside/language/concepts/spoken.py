"""Drugs and conditions that are said in full."""

import tomllib
from collections.abc import Iterator

from bedside.language.concepts.concept import Kind, Sense
from bedside.language.concepts.inventory import FOLDER, Inventory
from bedside.language.drugs import MEASURED_IN_BLOOD, Drug
from bedside.language.lexicon import Lexicon, find_terms
from bedside.language.phrases import term_key

_DRUG_TYPE = "Pharmacologic Substance"


class SpokenTerms:
    def __init__(self, inventory: Inventory, lexicon: Lexicon) -> None:
        self._inventory = inventory
        self._lexicon = lexicon
        self._classes: dict[str, str] = tomllib.loads((FOLDER / "drug_classes.toml").read_text("utf-8"))

    def find(self, text: str) -> Iterator[tuple[int, int, Kind, Sense]]:
        for mention in self._lexicon.find_drugs(text):
            # Potassium is as often a result as a medicine, and needs no explaining as either.
            if MEASURED_IN_BLOOD not in mention.drug.classes:
                yield mention.start, mention.end, "drug", self._drug(mention.drug)
        for start, end, sense in find_terms(text, self._inventory.conditions):
            yield start, end, "condition", sense

    def read(self, name: str) -> tuple[Kind, Sense] | None:
        """What the whole of `name` is, if it is a drug, a condition or an expansion."""
        if drug := self._lexicon.drug(name):
            return "drug", self._drug(drug)
        key = term_key(name)
        sense = self._inventory.conditions.get(key) or self._inventory.senses.get(key)
        return ("condition", sense) if sense else None

    def _drug(self, drug: Drug) -> Sense:
        """A combination is CUI-less: the id of one ingredient would hide the other."""
        expansion = " with ".join(drug.ingredients)
        cui, source = self._inventory.ids.get(" with ".join(drug.ingredients), (None, None))
        what = next((words for name, words in self._classes.items() if name in drug.classes), "a medicine")
        what = self._inventory.spelt(what)
        plain = f"{expansion[0].upper()}{expansion[1:]} is {what}."
        return Sense(expansion, cui, plain, _DRUG_TYPE, source, f"{drug.name} ({what})")
