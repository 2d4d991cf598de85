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

# About once in a million words: rarer than ward English, and commoner than most drug names.
_RARE_WORD_ZIPF = 2.7
_SHORTEST_NAME = 4
_APOSTROPHE_S = re.compile(r"\b(?!ringer)(\w+)['’]s\b", re.IGNORECASE)


def find_drugs(text: str, lexicon: Lexicon) -> list[DrugMention]:
    """The lexicon's drugs, also where a name has the 's of "the heparin's running"."""
    bare = _APOSTROPHE_S.sub(lambda match: match[0] if lexicon.drug(match[0]) else f"{match[1]}  ", text)
    return lexicon.find_drugs(bare)


def is_dose(quantity: Quantity) -> bool:
    """Whether the unit is that of a dose or of an infusion rate, and not of a blood result."""
    amount, *per = (quantity.unit or "").split("/")
    return amount in DOSE_UNITS | COUNTED_UNITS and not {"L", "dL"} & set(per) and quantity.unit != "L/min"


def mark_unknown_drugs(passage: Passage, quantities: list[Quantity]) -> None:
    """A rare word with a dose is taken for a drug, so that the dose does not go to the drug before it."""
    for quantity in quantities:
        if quantity.unit not in ("g", "mg", "mcg", "units") or (quantity.unit == "g" and quantity.value > 20):
            continue
        after = quantity.stop + (passage.word(quantity.stop) == "of")
        after += passage.over("route", after) is not None
        beside = [quantity.first - 1, after] if passage.word(quantity.stop) != "of" else [after]
        if any(
            passage.over("drug", index) and not passage.pauses_between(*sorted((index, quantity.first)))
            for index in beside
        ):
            continue
        for index in beside:
            if _could_be_a_drug(passage, index) and not passage.pauses_between(
                *sorted((index, quantity.first))
            ):
                word = passage.word(index)
                passage.mark_drug(index, index + 1, Drug(word, (word,), frozenset({UNKNOWN})))
                break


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
    after, before = passage.after("not_a_medicine", cue.stop), passage.before("not_a_medicine", cue.first)
    if (after and after.meaning == "after") or (before and before.meaning == "before"):
        return False
    drug = passage.drugs[cue.first]
    if (
        passage.over("allergy_to", cue.first)
        or passage.word(cue.first - 1) in TITLES
        or "antiseptic" in drug.classes
    ):
        return False
    sign = passage.over("sign", cue.first)
    if MEASURED_IN_BLOOD not in drug.classes or (passage.word(cue.first) == "dextrose"):
        return sign is None
    nearby = [quantities[one.first] for one in passage.cues("quantity", cue.first - 5, cue.stop + 4)]
    following = [quantity for quantity in nearby if quantity.first >= cue.stop]
    if following and not following[0].taken and following[0].unit != "%":
        is_dosed = is_dose(following[0]) and not (sign and following[0].unit in ("mmol", "mg"))
        # "Potassium 3.2 mmol" is a result: doses are whole numbers, and larger.
        is_result = following[0].unit in ("mmol", "mEq") and not following[0].value.is_integer()
        if not passage.pauses_between(cue.first, following[0].first):
            return is_dosed and not is_result
    if passage.word(cue.first - 1) == "of" and passage.over("quantity", cue.first - 2):
        return sign is None
    if any(
        is_dose(one) and not passage.pauses_between(one.first, cue.first)
        for one in nearby
        if one.first < cue.first
    ):
        return True
    is_routed = passage.before("route", cue.first) or passage.after("route", cue.stop)
    is_given = passage.word(cue.first - 1) in ("on", "gave", "given") or passage.word(cue.stop) in (
        "given",
        "infusion",
        "replacement",
        "supplement",
        "supplements",
        "tablets",
    )
    return bool(is_routed or is_given) and (sign is None or bool(is_routed))
