"""Reads allergies, and keeps "none known" apart from silence."""

from collections.abc import Iterator
from typing import cast

from bedside.form.facts import Allergy, Circumstance, Fact, Reason
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.language.drugs import Drug

_LONGEST_LIST = 40
_LONGEST_UNKNOWN_NAME = 2
_BETWEEN_ITEMS = ("allergy_link", "reaction", "joiner", "correction", "doubt", "exception", "negation")
_TREATMENT_WORDS = frozenset(
    "on takes taking given gave started switched changed using uses tolerates tolerated but so instead".split()
)
_NOT_NAMES = (
    "sign",
    "verb",
    "line",
    "risk",
    "resuscitation",
    "observations",
    "consciousness",
    "task",
    "time",
    "oxygen",
)


def read_allergies(passage: Passage) -> list[Fact]:
    """Also marks each substance as a cue of the group `allergy_to`, so that it is not read as a medicine."""
    facts: list[Fact] = []
    for cue in passage.cues("no_allergies"):
        if not passage.over("aside", cue.first):
            start, end = passage.offsets(cue.first, cue.stop)
            facts.append(Circumstance(start=start, end=end, kind="no known allergies"))
        exception = passage.over("exception", cue.stop)
        if exception and (passage.word(exception.first) != "but" or _substance_at(passage, exception.stop)):
            facts += _listed(passage, Cue(cue.first, exception.stop, "except"))
        elif passage.word(cue.stop) == "to" and passage.word(cue.first) in ("no", "nil"):
            facts += _listed(passage, Cue(cue.first, cue.stop, "denied"))
            facts = (
                [fact for fact in facts if not (isinstance(fact, Circumstance) and fact.start == start)]
                if _substance_at(passage, cue.stop + 1)
                else facts
            )
    for cue in passage.cues("allergy"):
        if not passage.over("no_allergies", cue.first):
            named_before = list(_named_before(passage, cue))
            facts += named_before or _listed(passage, cue) or _just_mentioned(passage, cue)
    for cue in passage.cues("after_allergen"):
        if not passage.is_any(("allergy", "no_allergies"), cue.first):
            facts += _named_before(passage, cue)
    facts += _causes(passage)
    return facts


def _just_mentioned(passage: Passage, cue: Cue) -> list[Allergy]:
    """ "She can't have codeine, she's allergic to it"."""
    refers_back = passage.word(cue.stop) in ("it", "that") or (
        passage.word(cue.stop - 1) == "allergic" and passage.pause(cue.stop)
    )
    drugs = passage.cues("drug", max(passage.sentence(cue.first)[0], cue.first - 10), cue.first)
    if not refers_back or not drugs or passage.over("allergy_to", drugs[-1].first):
        return []
    allergy = _allergy(passage, drugs[-1], Cue(cue.first, cue.stop, "except"))
    allergy.reason = "denied" if _is_denied(passage, cue.first) else allergy.reason
    return [allergy]


def _substance_at(passage: Passage, index: int) -> Cue | None:
    """The longer of a drug's name and an allergen's."""
    cues = [cue for group in ("drug", "allergen") if (cue := passage.over(group, index))]
    return max(cues, key=lambda cue: cue.stop - cue.first, default=None)


def _allergy(passage: Passage, substance: Cue, cue: Cue) -> Allergy:
    passage.mark("allergy_to", substance)
    drug_cue = passage.over("drug", substance.first)
    drug: Drug | None = passage.drugs[drug_cue.first] if drug_cue else None
    is_whole_drug = drug and drug_cue and drug_cue.stop == substance.stop
    name = drug.name if drug and is_whole_drug else passage.said(substance.first, substance.stop).lower()
    first = min(cue.first, substance.first)
    start, end = passage.offsets(substance.first, substance.stop)
    allergy = Allergy(start=start, end=end, substance=name.lower(), drug=drug)
    if aside := passage.over("aside", substance.first):
        allergy.reason = cast(Reason, aside.meaning)
    elif cue.meaning == "denied" or (cue.meaning != "except" and _is_denied(passage, first)):
        allergy.reason = "denied"
    elif passage.leading("condition", first, 3):
        allergy.reason = "question"
    if passage.leading("doubt", first, 5) or passage.before("doubt", substance.first):
        allergy.flag("doubt", "The speaker was not sure of this allergy.")
    return allergy


def _is_denied(passage: Passage, index: int) -> bool:
    negation = passage.leading("negation", index, 5)
    if (
        negation is None
        or passage.over("no_allergies", negation.first)
        or passage.correction(negation.first, negation.stop)
    ):
        return False
    return not passage.strangers(negation.stop, index, ("allergy_link", "history"))


def _listed(passage: Passage, cue: Cue) -> list[Allergy]:
    """The substances after "allergic to", up to where the talk turns to something else."""
    found: list[Allergy] = []
    index, last_stop = cue.stop, cue.stop
    stop = min(len(passage), cue.stop + _LONGEST_LIST)
    while index < stop and not _ends_list(passage, index, last_stop, has_items=bool(found)):
        substance = _substance_at(passage, index) or _unknown_substance(passage, index, cue, last_stop)
        if substance is None:
            reaction = passage.over("reaction", index)
            if reaction and found and found[-1].reaction is None:
                found[-1].reaction = passage.said(reaction.first, reaction.stop).lower()
            elif not passage.is_any(("link", "other_number", "quantity", *_BETWEEN_ITEMS), index):
                break
            index = reaction.stop if reaction else index + 1
            continue
        if found and _is_a_treatment(passage, substance):
            break
        allergy = _allergy(passage, substance, cue)
        gap = [passage.word(word) for word in range(last_stop, substance.first)]
        if "not" in gap[-3:] and not passage.correction(substance.first - 1, substance.first):
            allergy.reason = allergy.reason or "denied"
        elif found and passage.correction(last_stop, substance.first) and {"and", "also"}.isdisjoint(gap):
            found[-1].reason = found[-1].reason or "corrected"
        elif found and found[0].reason == "denied" and not {"just", "only", "it"}.isdisjoint(gap):
            allergy.reason = None
        found.append(allergy)
        index = last_stop = substance.stop
    reaction = passage.over("reaction", cue.first)
    if found and reaction:
        found[0].reaction = passage.word(reaction.first)
    return found


def _ends_list(passage: Passage, index: int, last_stop: int, *, has_items: bool) -> bool:
    word = passage.word(index)
    if passage.is_any(("allergy", "no_allergies", "allergy_to"), index):
        return True
    if passage.word(index - 1) == "allergic" and word != "to":
        return passage.pause(index) != "" or _substance_at(passage, index) is None
    if passage.pause(index) in (".", "?") and has_items:
        goes_on = word == "and" and _substance_at(passage, index + 1)
        is_lone_name = (
            (lone := _substance_at(passage, index))
            and passage.pause(lone.stop)
            and not passage.over("drug", index)
        )
        return not (
            goes_on
            or is_lone_name
            or passage.over("correction", index)
            or passage.is_any(("reaction", "causes"), index + (word in ("it", "she", "he")))
        )
    if word == "but" and passage.word(index + 1) == "not":
        return False
    if word in ("had", "has", "got", "for") and _substance_at(passage, index + 1):
        return has_items
    return word in _TREATMENT_WORDS and not passage.over("causes", index) and (has_items or word != "on")


def _unknown_substance(passage: Passage, index: int, cue: Cue, last_stop: int) -> Cue | None:
    """Any word right after "allergic to" is a substance, and so is a lone word after "and"."""
    is_first = index == cue.stop and passage.word(index - 1) == "to" and cue.meaning != "denied"
    is_joined = last_stop > cue.stop and index == last_stop + 1 and passage.word(last_stop) == "and"
    stop = index
    while stop < min(len(passage), index + _LONGEST_UNKNOWN_NAME) and (
        stop == index or not passage.pause(stop)
    ):
        if (
            passage.word(stop) in passage.known_words
            or passage.word(stop) == "#"
            or _substance_at(passage, stop)
        ):
            break
        stop += 1
    if stop == index or _substance_at(passage, stop) and not passage.pause(stop):
        return None
    return Cue(index, stop, "") if is_first or (is_joined and passage.pause(stop)) else None


def _is_a_treatment(passage: Passage, substance: Cue) -> bool:
    """In "allergic to penicillin, morphine 5 mg given" the list ends before the morphine."""
    if passage.over("drug", substance.first) is None:
        return False
    index = substance.stop + (passage.word(substance.stop) in ("is", "was", "has"))
    if passage.pause(index) == "." or (passage.pause(index) and not passage.over("quantity", index)):
        return False
    verb = passage.over("verb", index)
    is_verb = (
        verb
        and verb.meaning != "on"
        and not passage.is_any(("causes", "allergy_link"), index)
        and passage.word(index) not in ("had", "needs")
    )
    is_verb = is_verb or (
        passage.word(substance.first - 1) in ("her", "his", "the") and index > substance.stop
    )
    is_fine = passage.word(index) in ("fine", "okay", "ok")
    is_routed = passage.before("route", substance.first) is not None
    return bool(
        is_verb or is_fine or is_routed or passage.is_any(("quantity", "route", "frequency", "prn"), index)
    )


def _named_before(passage: Passage, cue: Cue) -> Iterator[Allergy]:
    """ "A penicillin and latex allergy"."""
    if cue.stop - cue.first > 1 and passage.word(cue.stop - 1) in ("to", "are", "include"):
        return
    if not passage.over("after_allergen", cue.first) or passage.pause(cue.first):
        return
    # With no punctuation, "on warfarin allergies penicillin" names its substance afterwards.
    if (
        passage.word(cue.first) == "allergies"
        and _substance_at(passage, cue.stop)
        and not passage.pause(cue.stop)
    ):
        return
    substances: list[Cue] = []
    index = cue.first - 1
    while (substance := _substance_at(passage, index)) and not passage.over("allergy_to", index):
        substances.insert(0, substance)
        is_joined = passage.word(substance.first - 1) in ("and", "or", "/")
        if not is_joined and not (passage.pause(substance.first) == "," and len(substances) > 1):
            break
        index = substance.first - 1 - is_joined
    if (
        len(substances) > 1
        and passage.word(substances[0].first - 1) in ("on", "takes", "taking")
        and not passage.pause(substances[0].first)
    ):
        substances = substances[-1:]
    for substance in substances:
        allergy = _allergy(passage, substance, Cue(substances[0].first, cue.stop, ""))
        reactions = passage.cues("reaction", cue.first, min(passage.sentence(cue.first)[1], cue.stop + 6))
        allergy.reaction = passage.said(reactions[0].first, reactions[0].stop).lower() if reactions else None
        after = {
            passage.word(index) for index in range(cue.stop, min(passage.clause(cue.first)[1], cue.stop + 5))
        }
        if not after.isdisjoint({"delabelled", "delabeled", "removed", "ruled", "disproved"}):
            allergy.reason = allergy.reason or "denied"
        yield allergy


def _causes(passage: Passage) -> Iterator[Allergy]:
    """ "Codeine gives her a rash", and "gets a rash with codeine"."""
    for reaction in passage.cues("reaction"):
        is_allergic = passage.word(reaction.first).startswith(("rash", "hives", "anaphyl", "angio", "urtic"))
        verbs = passage.cues("causes", reaction.first - 5, reaction.first)
        substance = _substance_at(passage, verbs[-1].first - 1) if verbs else None
        if substance is None and passage.word(reaction.stop) in ("with", "from", "to"):
            substance = _substance_at(passage, reaction.stop + 1)
        if is_allergic and substance and not passage.over("allergy_to", substance.first):
            if not passage.is_negated(reaction.first):
                allergy = _allergy(passage, substance, reaction)
                allergy.reaction = passage.word(reaction.first)
                allergy.flag("unclear", "A reaction was described, but not called an allergy.")
                yield allergy
