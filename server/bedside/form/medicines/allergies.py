"""Reads allergies, and keeps "none known" apart from silence."""

from collections.abc import Iterator

from bedside.form.facts import Allergy, Circumstance, Fact
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

_LONGEST_LIST = 40
_LONGEST_UNKNOWN_NAME = 2
_REACH = 6
_BETWEEN_ITEMS = (
    "allergy_link",
    "reaction",
    "joiner",
    "correction",
    "doubt",
    "exception",
    "negation",
    "quantity",
    "other_number",
)
_TURNS_TO_TREATMENT = (
    "on takes taking given gave started switched changed using uses tolerates tolerated but so instead"
)


def read_allergies(passage: Passage) -> list[Fact]:
    """Also marks each substance as a cue of the group `allergy_to`, so that it is not read as a medicine."""
    facts = [fact for cue in passage.cues("no_allergies") for fact in _none_known(passage, cue)]
    for cue in passage.cues("allergy"):
        if not passage.over("no_allergies", cue.first) and not _is_about_a_dose(passage, cue):
            facts += _named_before(passage, cue) or _listed(passage, cue) or _just_mentioned(passage, cue)
    for cue in passage.cues("after_allergen"):
        if not passage.is_any(("allergy", "no_allergies"), cue.first):
            facts += _named_before(passage, cue)
    _apply_denials(passage, [fact for fact in facts if isinstance(fact, Allergy)])
    return [*facts, *_described(passage)]


def _is_about_a_dose(passage: Passage, cue: Cue) -> bool:
    """As in "no reaction to the vancomycin" and "watch for a reaction to it"."""
    is_looked_for = passage.says(passage.skip(cue.first - 1, "a an any", -1), "for")
    return passage.says_within(cue.first, cue.stop, "reaction reactions") and (
        is_looked_for or _is_denied(passage, cue.first)
    )


def _apply_denials(passage: Passage, allergies: list[Allergy]) -> None:
    """ "The chart says penicillin allergy, but he is not allergic" takes it back in the same breath."""
    for cue in passage.cues("allergy"):
        first, stop = passage.sentence(cue.first)
        start, end = passage.offsets(first, cue.first + 1)
        earlier = [one for one in allergies if start <= one.start < end and one.reason is None]
        named = {
            one.substance
            for one in allergies
            if one.start >= end and one.end <= passage.offsets(first, stop)[1]
        }
        is_of_the_same = bool(earlier) and (
            earlier[-1].substance in named or (not named and _has_no_object(passage, cue))
        )
        if (
            is_of_the_same
            and _is_denied(passage, cue.first)
            and passage.says_within(first, cue.first, "but actually sorry")
        ):
            earlier[-1].reason = "denied"
            earlier[-1].flag("conflict", "This allergy was named and then denied.")


def _has_no_object(passage: Passage, cue: Cue) -> bool:
    is_bare = passage.says(cue.stop - 1, "allergic") and passage.starts_clause(cue.stop)
    is_a_reason = (
        passage.says(passage.skip(cue.first - 1, "an her his", -1), "of to")
        and passage.pause(cue.stop) == "."
    )
    is_on_record = passage.says(cue.first - 2, "as") and passage.says(cue.first - 1, "an")
    return is_bare or is_a_reason or is_on_record or passage.says(cue.stop, "it that")


def _none_known(passage: Passage, cue: Cue) -> Iterator[Fact]:
    if passage.says(cue.stop, "to") and _substance_at(passage, cue.stop + 1):
        # "No allergies to penicillin" says nothing of the rest.
        for allergy in _listed(passage, cue):
            allergy.reason = allergy.reason or "denied"
            yield allergy
        return
    if not passage.aside(cue.first) and not passage.says(cue.stop, "idea clue one information record"):
        start, end = passage.offsets(cue.first, cue.stop)
        yield Circumstance(start=start, end=end, kind="no known allergies")
    exception = passage.over("exception", cue.stop)
    if exception and (not passage.says(exception.first, "but") or _substance_at(passage, exception.stop)):
        yield from _listed(passage, exception)


def _substance_at(passage: Passage, index: int) -> Cue | None:
    """The longer of a drug's name and an allergen's."""
    cues = [cue for group in ("drug", "allergen") if (cue := passage.over(group, index))]
    return max(cues, key=lambda cue: cue.stop - cue.first, default=None)


def _allergy(passage: Passage, substance: Cue, first: int) -> Allergy:
    """`first` is the first word that tells of it, where a "not" or a "query" would stand before."""
    passage.mark("allergy_to", substance)
    drug_cue = passage.over("drug", substance.first)
    drug = passage.drugs[drug_cue.first] if drug_cue else None
    is_just_the_drug = drug_cue is not None and drug_cue.stop == substance.stop
    name = drug.name if drug and is_just_the_drug else passage.said(substance.first, substance.stop)
    start, end = passage.offsets(substance.first, substance.stop)
    allergy = Allergy(start=start, end=end, substance=name.lower(), drug=drug)
    is_supposed = passage.leading("condition", first, 3)
    allergy.reason = passage.aside(substance.first) or (
        "denied" if _is_denied(passage, first) else "question" if is_supposed else None
    )
    if passage.leading("doubt", first, _REACH) or passage.before("doubt", substance.first):
        allergy.flag("doubt", "The speaker was not sure of this allergy.")
    return allergy


def _is_denied(passage: Passage, index: int) -> bool:
    negation = passage.leading("negation", index, _REACH)
    if negation is None or passage.over("no_allergies", negation.first):
        return False
    is_a_correction = passage.correction(negation.first, negation.stop) is not None
    return not is_a_correction and not passage.strangers(negation.stop, index, ("allergy_link", "history"))


def _reaction(passage: Passage, first: int, stop: int) -> str | None:
    reactions = passage.cues("reaction", first, stop)
    return passage.said(reactions[0].first, reactions[0].stop).lower() if reactions else None


def _listed(passage: Passage, cue: Cue) -> list[Allergy]:
    """As in "allergic to penicillin, which gives her a rash, and codeine"."""
    substances, stop = _list_after(passage, cue)
    found: list[Allergy] = []
    gap_first = cue.stop
    for substance, following in zip(substances, [*(one.first for one in substances[1:]), stop], strict=False):
        allergy = _allergy(passage, substance, cue.first)
        allergy.reaction = _reaction(passage, substance.stop, following) or _reaction(
            passage, cue.first, cue.stop
        )
        gap = gap_first, substance.first
        if passage.says_within(max(gap_first, substance.first - 3), substance.first, "not"):
            allergy.reason = allergy.reason or "denied"
        elif found and passage.correction(*gap) and not passage.says_within(*gap, "and also"):
            found[-1].reason = found[-1].reason or "corrected"
        elif allergy.reason == "denied" and passage.says_within(*gap, "just only it"):
            allergy.reason = None
        found.append(allergy)
        gap_first = substance.stop
    return found


def _list_after(passage: Passage, cue: Cue) -> tuple[list[Cue], int]:
    """The substances after a cue, and where the talk turns to something else."""
    substances: list[Cue] = []
    index = cue.stop
    while index < min(len(passage), cue.stop + _LONGEST_LIST) and not _ends_list(
        passage, index, has_items=bool(substances)
    ):
        substance = _substance_at(passage, index) or _unknown_substance(passage, index, cue, substances)
        is_an_adjective = (
            index == cue.stop and _substance_at(passage, index + 1) and _is_unknown(passage, index)
        )
        if substance is None and not is_an_adjective and not passage.is_any(("link", *_BETWEEN_ITEMS), index):
            break
        if substance and substances and _is_a_treatment(passage, substance):
            break
        substances += [substance] if substance else []
        index = substance.stop if substance else index + 1
    return substances, index


def _ends_list(passage: Passage, index: int, *, has_items: bool) -> bool:
    if passage.is_any(("allergy", "no_allergies", "allergy_to"), index):
        return True
    if passage.says(index - 1, "allergic") and not passage.says(index, "to"):
        return passage.pause(index) != "" or _substance_at(passage, index) is None
    if has_items and passage.pause(index) in (".", "?"):
        return not _list_goes_on(passage, index)
    if passage.over("causes", index) or (
        passage.says(index, "but") and passage.says(index + 1, "not it actually")
    ):
        return False
    if passage.says(index, "on") or (
        passage.says(index, "had has got for") and _substance_at(passage, index + 1)
    ):
        return has_items
    return passage.says(index, _TURNS_TO_TREATMENT)


def _list_goes_on(passage: Passage, index: int) -> bool:
    """Whether a full stop inside a list is only a pause."""
    allergen = passage.over("allergen", index)
    return bool(
        (passage.says(index, "and") and _substance_at(passage, index + 1))
        or (allergen and passage.pause(allergen.stop))
        or passage.over("correction", index)
        or passage.is_any(("reaction", "causes"), index + passage.says(index, "it she he"))
    )


def _unknown_substance(passage: Passage, index: int, cue: Cue, before: list[Cue]) -> Cue | None:
    """Any word right after "allergic to" is a substance, and so is a lone word after "and"."""
    stop = index
    while (
        stop < index + _LONGEST_UNKNOWN_NAME
        and _is_unknown(passage, stop)
        and (stop == index or not passage.pause(stop))
    ):
        stop += 1
    is_an_adjective = _substance_at(passage, stop) is not None and not passage.pause(stop)
    is_first = index == cue.stop and passage.says(index - 1, "to")
    is_last = (
        bool(before)
        and before[-1].stop == index - 1
        and passage.says(index - 1, "and")
        and passage.pause(stop) != ""
    )
    return Cue(index, stop, "") if stop > index and not is_an_adjective and (is_first or is_last) else None


def _is_unknown(passage: Passage, index: int) -> bool:
    word = passage.word(index)
    return word.isalpha() and word not in passage.known_words and not passage.over("drug", index)


def _is_a_treatment(passage: Passage, substance: Cue) -> bool:
    """In "allergic to penicillin, morphine 5 mg given" the list ends before the morphine."""
    has_copula = passage.says(substance.stop, "is was has")
    index = substance.stop + has_copula
    if not passage.over("drug", substance.first) or passage.pause(index) == ".":
        return False
    if passage.pause(index):
        return passage.over("quantity", index) is not None
    verb = passage.over("verb", index)
    tells_a_reaction = passage.is_any(("causes", "allergy_link"), index) or passage.says(index, "had needs")
    return bool(
        (verb and verb.meaning != "on" and not tells_a_reaction)
        or (has_copula and passage.says(substance.first - 1, "her his the"))
        or passage.says(index, "fine okay ok")
        or passage.before("route", substance.first)
        or passage.is_any(("quantity", "route", "frequency", "prn"), index)
    )


def _named_before(passage: Passage, cue: Cue) -> list[Allergy]:
    """As in "a penicillin and latex allergy"."""
    # With no punctuation, "on warfarin allergies penicillin" names its substance afterwards.
    names_it_after = passage.says(cue.stop - 1, "to are include") or (
        passage.says(cue.first, "allergies")
        and _substance_at(passage, cue.stop)
        and not passage.pause(cue.stop)
    )
    if names_it_after or not passage.after("after_allergen", cue.first):
        return []
    substances = _list_before(passage, cue.first)
    found = [_allergy(passage, substance, substances[0].first) for substance in substances]
    stop = min(passage.sentence(cue.first)[1], cue.stop + _REACH)
    is_lifted = passage.says_within(
        cue.stop, min(stop, passage.clause(cue.first)[1]), "delabelled delabeled removed ruled disproved"
    ) or (
        bool(substances) and passage.says(passage.with_article(substances[0].first) - 1, "outgrew outgrown")
    )
    for allergy in found:
        allergy.reaction = _reaction(passage, cue.first, stop)
        allergy.reason = allergy.reason or ("denied" if is_lifted else None)
    return found


def _list_before(passage: Passage, stop: int) -> list[Cue]:
    substances: list[Cue] = []
    index = stop - 1
    while (substance := _substance_at(passage, index)) and not passage.over("allergy_to", index):
        substances.insert(0, substance)
        is_joined = passage.says(substance.first - 1, "and or /")
        if not is_joined and not (passage.pause(substance.first) == "," and len(substances) > 1):
            break
        index = substance.first - 1 - is_joined
    # In "on aspirin and latex allergy" the aspirin is a medicine.
    is_taken = bool(substances) and passage.says(substances[0].first - 1, "on takes taking")
    return substances[-1:] if is_taken else substances


def _just_mentioned(passage: Passage, cue: Cue) -> list[Allergy]:
    """As in "she can't have codeine, she's allergic to it"."""
    first = max(passage.sentence(cue.first)[0], cue.first - 2 * _REACH)
    drugs = passage.cues("drug", first, cue.first) or passage.cues("allergen", first, cue.first)
    if not _has_no_object(passage, cue) or not drugs or passage.over("allergy_to", drugs[-1].first):
        return []
    return [_allergy(passage, drugs[-1], cue.first)]


def _described(passage: Passage) -> Iterator[Allergy]:
    """As in "codeine gives her a rash" and "gets hives with codeine"."""
    for reaction in passage.cues("reaction"):
        verbs = passage.cues("causes", reaction.first - _REACH, reaction.first)
        substance = _substance_at(passage, verbs[-1].first - 1) if verbs else None
        if substance is None and passage.says(reaction.stop, "with from to"):
            substance = _substance_at(passage, reaction.stop + 1)
        is_allergic = passage.says(reaction.first, "rash rashes hives urticaria anaphylaxis angioedema")
        if is_allergic and substance and not passage.over("allergy_to", substance.first):
            allergy = _allergy(passage, substance, reaction.first)
            allergy.reaction = passage.word(reaction.first)
            allergy.flag("unclear", "A reaction was described, but not called an allergy.")
            yield allergy
