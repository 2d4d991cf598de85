"""Reads the facts and headings of one block of text."""

from dataclasses import dataclass

from bedside.form.care import read_care
from bedside.form.facts import Fact
from bedside.form.headings import Heading, Tagger
from bedside.form.medicines.allergies import read_allergies
from bedside.form.medicines.names import find_drugs, mark_unknown_drugs
from bedside.form.medicines.reader import read_medicines
from bedside.form.observations.fit import Fitter
from bedside.form.observations.states import read_states
from bedside.form.observations.values import read_values
from bedside.form.tasks import read_tasks
from bedside.form.words.asides import mark_asides
from bedside.form.words.cues import CueBook
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import find_quantities
from bedside.form.words.times import mark_clock_times
from bedside.language.lexicon import Lexicon


@dataclass(frozen=True, slots=True)
class Block:
    """Offsets are into the block's own text."""

    facts: list[Fact]
    headings: list[Heading]


@dataclass(frozen=True, slots=True)
class BlockReader:
    book: CueBook
    lexicon: Lexicon
    fitter: Fitter
    tagger: Tagger

    def read(self, text: str, before: str) -> Block:
        """The order matters: each step takes the numbers and names that the later ones must leave alone."""
        passage = Passage(text, self.book, find_drugs(text, self.lexicon))
        quantities = find_quantities(passage)
        mark_clock_times(passage, quantities)
        mark_unknown_drugs(passage, quantities)
        mark_asides(passage)
        facts = [*read_allergies(passage), *read_medicines(passage, quantities)]
        values = read_values(passage, quantities, self.fitter)
        facts += [*values, *read_states(passage, values), *read_care(passage), *read_tasks(passage)]
        return Block(sorted(facts, key=lambda fact: fact.start), self.tagger.tag(text, before=before))
