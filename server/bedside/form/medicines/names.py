"""Which mentions of a drug are about a treatment, and which words are drugs that the lexicon lacks."""

import re

from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity
from bedside.language.drugs import MEASURED_IN_BLOOD, Drug, DrugMention
from bedside.language.lexicon import Lexicon
from bedside.language.phrases import TITLES
from bedside.language.spellings import zipf

DOSE_UNITS = frozenset({"g", "mg", "mcg", "ng", "units", "mmol", "mEq", "mL", "L"})
COUNTED_UNITS = frozenset({"tablets", "capsules", "puffs", "sprays", "drops", "sachets"})
UNKNOWN = "unknown"

# Once in two million words: rarer than ward English, and commoner than most drug names.
_RARE_WORD_ZIPF = 2.7
_SHORTEST_NAME = 4
_MOST_GRAMS = 20
_APOSTROPHE_S = re.compile(r"\b(?!ringer)(\w+)['’]s\b", re.IGNORECASE)


def find_drugs(text: str, lexicon: Lexicon) -> list[DrugMention]:
    """The lexicon's drugs, also where a name has the 's of "the heparin's running"."""
    bare = _APOSTROPHE_S.sub(lambda match: match[0] if lexicon.drug(match[0]) else f"{match[1]}  ", text)
    return lexicon.find_drugs(bare)


def is_dose(quantity: Quantity) -> bool:
    """Whether the unit is that of a dose or of an infusion rate, and not of a blood result."""
    amount, *per = (quantity.unit or "").split("/")
    return amount in DOSE_UNITS | COUNTED_UNITS and not {"L", "dL"} & set(per) and quantity.unit != "L/min"


def is_fluid(drug: Drug) -> bool:
    return "intravenous fluid" in drug.classes


def mark_unknown_drugs(passage: Passage, quantities: list[Quantity]) -> None:
    """A rare word with a dose is taken for a drug, so that the dose does not go to the drug before it."""
    for quantity in quantities:
        is_a_dose = quantity.unit in ("mg", "mcg", "units") or (
            quantity.unit == "g" and quantity.value <= _MOST_GRAMS
        )
        beside = _beside(passage, quantity) if is_a_dose else []
        names = [index for index in beside if _could_be_a_drug(passage, index)]
        if names and not any(passage.over("drug", index) for index in beside):
            word = passage.word(names[0])
            passage.mark_drug(names[0], names[0] + 1, Drug(word, (word,), frozenset({UNKNOWN})))


def _beside(passage: Passage, quantity: Quantity) -> list[int]:
    """Where the name that goes with a dose could stand."""
    is_of = passage.says(quantity.stop, "of")
    after = quantity.stop + is_of
    after += passage.over("route", after) is not None
    before = [] if is_of or passage.pause(quantity.first) else [quantity.first - 1]
    return before + ([] if passage.pauses_between(quantity.first, after) else [after])


def _could_be_a_drug(passage: Passage, index: int) -> bool:
    word = passage.word(index)
    return (
        len(word) >= _SHORTEST_NAME
        and word.isalpha()
        and word not in passage.known_words
        and not passage.is_any(("drug", "quantity"), index)
        and zipf(word) < _RARE_WORD_ZIPF
    )


def treatments(passage: Passage, quantities: dict[int, Quantity]) -> list[Cue]:
    """The drug cues, less allergies, blood levels, people's names and the like."""
    return [cue for cue in passage.cues("drug") if _is_treatment(passage, cue, quantities)]


def _is_treatment(passage: Passage, cue: Cue, quantities: dict[int, Quantity]) -> bool:
    drug = passage.drugs[cue.first]
    is_something_else = (
        passage.after("after_a_non_medicine", cue.stop)
        or passage.before("before_a_non_medicine", cue.first)
        or passage.over("allergy_to", cue.first)
        or passage.word(cue.first - 1) in TITLES
        or "antiseptic" in drug.classes
    )
    if is_something_else:
        return False
    if MEASURED_IN_BLOOD in drug.classes and not passage.says(cue.first, "dextrose"):
        return _is_given(passage, cue, quantities)
    return passage.over("sign", cue.first) is None


def _is_given(passage: Passage, cue: Cue, quantities: dict[int, Quantity]) -> bool:
    """Potassium or glucose is a blood result, unless it has a dose, a route or a verb."""
    is_a_sign = passage.over("sign", cue.first) is not None
    after = [quantities[one.first] for one in passage.amounts(cue.stop, cue.stop + 4)]
    if after and after[0].unit != "%" and not passage.pauses_between(cue.first, after[0].first):
        # "Potassium 3.2 mmol" is a result: doses are whole numbers.
        is_a_result = after[0].unit in ("mmol", "mEq", "mg") and (
            is_a_sign or not after[0].value.is_integer()
        )
        return is_dose(after[0]) and not is_a_result
    before = [quantities[one.first] for one in passage.amounts(cue.first - 5, cue.first)]
    has_a_dose = any(
        (is_dose(one) or passage.says(one.stop, "of")) and not passage.pauses_between(one.first, cue.first)
        for one in before
    )
    if has_a_dose or passage.before("route", cue.first) or passage.after("route", cue.stop):
        return True
    has_a_verb = passage.says(cue.first - 1, "on gave given") or passage.says(
        cue.stop, "given infusion replacement supplement supplements tablets"
    )
    return has_a_verb and not is_a_sign
