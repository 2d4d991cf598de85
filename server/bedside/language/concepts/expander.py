"""Finds the short forms, drugs and conditions in a text, and says what each means there."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bedside.errors import BedsideError
from bedside.language.concepts.concept import Concept, Kind, Sense
from bedside.language.concepts.evidence import Evidence, Scores, probabilities
from bedside.language.concepts.inventory import Inventory, Reading, form_key
from bedside.language.concepts.outside import Outside
from bedside.language.concepts.passage import Gloss, Passage
from bedside.language.concepts.spoken import SpokenTerms
from bedside.language.concepts.spotting import Spot, Spotter
from bedside.language.concepts.wording import UNIT_TYPE, fitted
from bedside.language.lexicon import Lexicon
from bedside.settings import Settings

CONTEXT_CHARACTERS = 1500
SURE = 0.75  # a sense less likely than this is shown as undecided

_PICKED_LOG_ODDS = math.log(200)
# Whoever names a span has said that it is a short form.
_ASKED_FOR_LOG_ODDS = math.log(30)
_SHOUTING_LETTERS = 10


@dataclass(frozen=True)
class _Scene:
    """A text with what came before it. Most segments hold nothing doubtful, so it is read only on demand."""

    expander: "Expander"
    text: str
    context: str
    picks: Mapping[str, str]

    @cached_property
    def passage(self) -> Passage:
        return self.expander.passage(self.context + self.text)

    @cached_property
    def in_capitals(self) -> bool:
        """Text typed wholly in capitals says nothing by its case."""
        words = [word for word in self.text.split() if len(word) > 4 and word.isalpha()]
        return self.text.isupper() and sum(map(len, words)) >= _SHOUTING_LETTERS

    def place(self, spot: Spot) -> tuple[int, int]:
        return len(self.context) + spot.start, len(self.context) + spot.end

    def written(self, spot: Spot) -> str:
        written = self.text[spot.start : spot.end - spot.plural].replace(".", "")
        return written.lower() if self.in_capitals else written


class Expander:
    """Thread-safe."""

    def __init__(self, inventory: Inventory, lexicon: Lexicon, outside: Outside | None = None) -> None:
        self.inventory = inventory
        self._lexicon = lexicon
        self._outside = outside or Outside()
        self._spotter = Spotter(inventory)
        self._spoken = SpokenTerms(inventory, lexicon)
        usages = (
            reading.usage
            for readings in inventory.readings.values()
            for reading in readings
            if len(readings) > 1 or reading.usage.cues
        )
        self.evidence = Evidence(usages, self.passage)

    @classmethod
    def load(cls, settings: Settings) -> Self:
        """Fetches the embedding model on first use. Raises BedsideError if a ward's file is unreadable."""
        inventory = Inventory(settings.locale, settings.data / "concepts")
        return cls(inventory, Lexicon.load(settings), Outside.load(settings))

    def expand(
        self,
        text: str,
        *,
        context: str = "",
        spans: Iterable[tuple[int, int]] | None = None,
        picks: Mapping[str, str] | None = None,
    ) -> list[Concept]:
        """The concepts of `text` in order, or one for each of `spans` in their order.

        `context` is what was said before, of which only the end is read. `picks` gives the expansion
        that a nurse chose for a short form earlier on; it is followed unless the sentence says otherwise.
        """
        scene = self._scene(text, context, picks or {})
        defined = self._outside.definitions(scene.context + text)
        if spans is not None:
            return [self._asked_for(scene, defined, start, end) for start, end in spans]
        found = [*self._short_forms(scene, defined), *self._spoken_terms(text)]
        return _longest_first(found)

    def passage(self, text: str) -> Passage:
        """The text with its drugs' classes, and with those short forms spelt out that have one sense."""
        glosses = []
        for spot in self._spotter.find(text):
            readings = self.inventory.readings[spot.key]
            if len(readings) == 1 and not self._needs_a_cue(spot.key, text[spot.start : spot.end]):
                glosses.append(Gloss(spot.start, spot.end, readings[0].usage.name))
        for mention in self._lexicon.find_drugs(text):
            meaning = " ".join([*mention.drug.ingredients, *sorted(mention.drug.classes)[:2]])
            glosses.append(Gloss(mention.start, mention.end, meaning, is_drug=True))
        return Passage(text, glosses)

    def evidence_at(self, text: str, start: int, end: int) -> tuple[list[Reading], Scores]:
        """The readings of the short form at a place, and the evidence for each, to fit the weights on."""
        spot = self._spotter.read(text, start, end, any_plural=True)
        if spot is None:
            raise BedsideError(f"{text[start:end]} is not a known short form.")
        readings = self.inventory.readings[spot.key]
        return readings, self._gather(self._scene(text, "", {}), spot, readings)

    def _scene(self, text: str, context: str, picks: Mapping[str, str]) -> _Scene:
        earlier = context[-CONTEXT_CHARACTERS:] + " " if context else ""
        return _Scene(self, text, earlier, {form_key(form): sense for form, sense in picks.items()})

    def _short_forms(self, scene: _Scene, defined: Mapping[str, str]) -> Iterator[Concept]:
        spots = list(self._spotter.find(scene.text))
        unknown = self._outside.unknown_short_forms(scene.text, spots, defined)
        for spot in (*spots, *unknown):
            readings = self._readings(scene, spot, defined)
            if not readings or spot.key in self.inventory.on_request:
                continue
            if self._needs_a_cue(spot.key, scene.written(spot)):
                if not self.evidence.has_cue(readings, scene.passage.patterns(*scene.place(spot))):
                    continue
            concept = self._choose(scene, spot, readings)
            if concept.expansion is not None:
                yield concept

    def _spoken_terms(self, text: str) -> Iterator[Concept]:
        for start, end, kind, sense in self._spoken.find(text):
            yield self._concept(text, Spot(start, end, ""), kind, [sense])
        for start, end, sense in self._outside.conditions(text):
            yield self._concept(text, Spot(start, end, ""), "condition", [sense])

    def _asked_for(self, scene: _Scene, defined: Mapping[str, str], start: int, end: int) -> Concept:
        text = scene.text
        if not 0 <= start < end <= len(text):
            raise BedsideError(f"The span {start} to {end} is not within the text's {len(text)} characters.")
        written = text[start:end]
        spot = self._spotter.read(text, start, end, any_plural=True) or Spot(start, end, form_key(written))
        whole = self._spoken.read(written)
        readings = (
            [] if whole and spot.key not in self.inventory.readings else self._readings(scene, spot, defined)
        )
        if readings:
            return self._choose(scene, spot, readings, asked_for=True)
        if whole:
            return self._concept(text, spot, whole[0], [whole[1]])
        return Concept(start, end, written)

    def _readings(self, scene: _Scene, spot: Spot, defined: Mapping[str, str]) -> list[Reading]:
        written = scene.text[spot.start : spot.end]
        known = self.inventory.readings.get(spot.key, [])
        if written in defined:
            return [self._outside.as_defined(defined[written], self.inventory)]
        return known or self._outside.readings(written)

    def _needs_a_cue(self, key: str, written: str) -> bool:
        if key in self.inventory.letters:
            return True
        plainly_short = written.isupper() or "." in written or written[1:] != written[1:].lower()
        return key in self.inventory.capitals and not plainly_short

    def _gather(self, scene: _Scene, spot: Spot, readings: Sequence[Reading]) -> Scores:
        return self.evidence.gather(readings, scene.written(spot), scene.passage.around(*scene.place(spot)))

    def _choose(
        self, scene: _Scene, spot: Spot, readings: Sequence[Reading], asked_for: bool = False
    ) -> Concept:
        scores = np.zeros(1)
        if len(readings) > 1:
            scores = self._gather(scene, spot, readings) @ self.evidence.weights
        for index, reading in enumerate(readings):
            if reading.sense is None:
                scores[index] -= _ASKED_FOR_LOG_ODDS * asked_for
            elif reading.sense.expansion == scene.picks.get(spot.key):
                scores[index] += _PICKED_LOG_ODDS
        chances = probabilities(scores)
        ranked = [readings[index].sense for index in np.argsort(-chances, kind="stable")]
        senses = [sense for sense in ranked if sense]
        if ranked[0] is None:
            return Concept(
                spot.start, spot.end, scene.text[spot.start : spot.end], alternatives=tuple(senses)
            )
        concept = self._concept(scene.text, spot, "abbreviation", senses)
        if chances.max() >= SURE and readings[0].certain:
            return concept
        # While it may be the dangerous sense, the warning stands.
        warning = next((sense.warning for sense in senses if sense.warning), None)
        return replace(concept, ambiguous=True, warning=warning)

    def _concept(self, text: str, spot: Spot, kind: Kind, senses: Sequence[Sense]) -> Concept:
        def in_place(sense: Sense) -> Sense:
            is_unit = sense.semantic_type == UNIT_TYPE
            wording = fitted(sense.wording, text, spot.start, spot.end, plural=spot.plural, is_unit=is_unit)
            return replace(self._outside.with_id(sense), wording=wording)

        first, *others = map(in_place, senses)
        written = text[spot.start : spot.end]
        return Concept(spot.start, spot.end, written, kind=kind, alternatives=tuple(others), **asdict(first))


def _longest_first(concepts: list[Concept]) -> list[Concept]:
    """Drops whatever overlaps an earlier or longer concept, as "MS" does in "MS Contin"."""
    kept: list[Concept] = []
    for concept in sorted(concepts, key=lambda concept: (concept.start, -concept.end)):
        if not kept or concept.start >= kept[-1].end:
            kept.append(concept)
    return kept
