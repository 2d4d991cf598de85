"""A number with the sign that it belongs to, and the run of them read so far."""

from dataclasses import dataclass, field

from bedside.form.observations.fit import Fit, Fitter
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

OXYGEN = ("oxygen_flow", "fio2")
# What may stand between a sign and its value without turning the talk to something else.
BETWEEN = (
    *("sign_link", "sign", "hint", "time", "clock", "quantity", "other_number", "frequency", "oxygen"),
    *("position", "comparison", "after_comparison", "target", "usual", "at_times", "change", "correction"),
    *("observations", "drug", "doubt", "site", "long_ago"),
)
LONGEST_GAP = 16
_LONGEST_SEQUEL = 30
_MOST_SENTENCES = 3


@dataclass(slots=True)
class Reading:
    """`first` is where the words that lead up to the number begin."""

    kind: str
    quantity: Quantity
    fit: Fit
    first: int
    label: Cue | None = None
    follows: "Reading | None" = None
    corrects: bool = False
    is_unclear: bool = False

    @property
    def own_first(self) -> int:
        """Where its own name or number begins."""
        return min(self.label.first, self.quantity.first) if self.label else self.quantity.first


@dataclass(slots=True)
class SoFar:
    """What has been read of a passage, as each rule sees it."""

    passage: Passage
    fitter: Fitter
    readings: list[Reading] = field(default_factory=list)

    def open_labels(self, group: str, quantity: Quantity) -> list[Cue]:
        """The signs named before a number that have no value yet, nearest first."""
        used = [reading.label for reading in self.readings[-LONGEST_GAP:]]
        labels = self.passage.cues(group, quantity.first - LONGEST_GAP, quantity.first)
        return [label for label in reversed(labels) if label not in used]

    def awaits_spo2(self, quantity: Quantity) -> bool:
        return any(label.meaning == "spo2" for label in self.open_labels("sign", quantity))

    def recent(self, quantity: Quantity) -> list[Reading]:
        """The readings that the speaker may still be talking of, latest first."""
        return [
            reading
            for reading in reversed(self.readings[-_LONGEST_SEQUEL:])
            if quantity.first - reading.quantity.stop <= _LONGEST_SEQUEL
            and self.passage.sentences_between(reading.quantity.first, quantity.first) <= _MOST_SENTENCES
        ]

    def strangers(self, first: int, stop: int) -> list[int]:
        return self.passage.strangers(first, stop, BETWEEN)

    def follows_a_stranger(self, quantity: Quantity) -> bool:
        """Whether an unknown word comes right before a number, as in "drank 2 litres"."""
        return bool(self.strangers(quantity.first - 1, quantity.first)) and not self.passage.pause(
            quantity.first
        )

    def counts_something(self, quantity: Quantity) -> bool:
        """Whether a number counts the word after it, as in "2 blankets"."""
        word = self.passage.word(quantity.stop)
        is_plural = word.endswith("s") and word not in self.passage.known_words
        return quantity.is_plain and is_plural and not self.passage.pause(quantity.stop)
