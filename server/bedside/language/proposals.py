"""Other words for some that were heard, with the evidence for them."""

from dataclasses import dataclass

# Evidence is in powers of ten: how much likelier the other words are in this place than those
# that were heard, less a price for each difference in sound.
SURE = 1.0  # text alone is enough
WORTH_JUDGING = -2.5
PRICE_OF_SOUND = 2.5
FAR_COST = 0.9  # about one consonant lost or changed
RIVAL_COST = 0.3  # a second candidate this near in sound makes it a guess


@dataclass(frozen=True, slots=True)
class Proposal:
    """With `choices`, the words are for a nurse to pick from, and not to be written."""

    start: int
    end: int
    written: str
    kind: str
    evidence: float
    choices: tuple[str, ...] = ()
    cost: float = 0.0  # how unlike the two sound
    needs_audio: bool = False

    @property
    def is_sure(self) -> bool:
        return self.evidence >= SURE and not self.needs_audio
