"""Finds the verbs that are about a medicine."""

from bedside.form.medicines.regions import DETAILS, FILLERS, Region
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

_SHARED_REACH = 5
_OFFER_REACH = 8
_ORDERS = ("give", "begin", "end")
# These are verbs before a name, as in "on warfarin", and something else after it.
_ONLY_BEFORE = "on has have get got takes taking used is 's be want wants"


def find_verbs(passage: Passage, region: Region) -> list[Cue]:
    """In the order they were said. A few phrases with no verb stand for one."""
    after = passage.cues("verb", region.name.stop, max([region.name.stop, *region.trail, *region.later]) + 1)
    cues = [
        *passage.cues("verb", region.lead.start, region.lead.stop),
        *(cue for cue in after if _looks_back(passage, cue, region)),
    ]
    verbs = [cue for cue in cues if not _is_auxiliary(passage, cue) and not passage.over("route", cue.first)]
    verbs += _declined_offer(passage, region, verbs)
    return verbs or _implied(passage, region) or _shared(passage, region)


def _looks_back(passage: Passage, cue: Cue, region: Region) -> bool:
    if passage.over("aside", cue.first) is not passage.over("aside", region.name.first):
        return False
    can_follow = cue.meaning == "hold" or not passage.says(cue.first, _ONLY_BEFORE)
    is_own = cue.first in region.trail and can_follow and _has_no_other_object(passage, cue)
    return is_own or _refers_back(passage, cue)


def _declined_offer(passage: Passage, region: Region, verbs: list[Cue]) -> list[Cue]:
    """As in "I offered oxycodone and he said no", but not "and he said no pain"."""
    name = region.name
    first = max(passage.sentence(name.first)[0], name.first - _OFFER_REACH)
    if not passage.says_within(first, name.stop + 2, "offered"):
        return []
    # Once it was given or refused, a later "no" answers something else.
    if any(verb.meaning in ("gave", "refuse") for verb in verbs):
        return []
    last = max([name.stop, *region.trail])
    return [
        Cue(cue.first, cue.stop, "refuse")
        for cue in passage.cues("declining", name.stop, last + 2)
        if passage.starts_clause(cue.stop) or passage.says(cue.stop, "and because as")
    ][:1]


def _implied(passage: Passage, region: Region) -> list[Cue]:
    """As in "after the morphine", "for ceftriaxone tonight" and "next dose of vancomycin"."""
    before, first = passage.with_article(region.name.first) - 1, region.lead.start
    if passage.says(before, "after post following"):
        return [Cue(before, before + 1, "gave")]
    if passage.says(before - 1, "no") and passage.says(before, "more"):
        return [Cue(before - 1, before + 1, "stop")]
    is_for = first < region.name.first and passage.says(first, "for") and passage.starts_clause(first)
    if is_for or passage.says_within(first, region.name.first, "next"):
        return [Cue(first, first + 1, "due")]
    return []


def _shared(passage: Passage, region: Region) -> list[Cue]:
    """The verb of "stopped the fluids and the ibuprofen"."""
    joiner = region.lead.start - 1
    if not passage.says(joiner, "and") or passage.cues("frequency", region.name.stop, region.name.stop + 4):
        return []
    cue = passage.leading("verb", joiner, _SHARED_REACH)
    if cue is None or passage.says(cue.first, "had got") or passage.cues("drug", cue.first - 4, joiner):
        return []
    return [cue] if cue.meaning in ("gave", "hold", "stop", "refuse") else []


def _is_auxiliary(passage: Passage, cue: Cue) -> bool:
    """In "has had", "needs to be held" and "refused to take", only one verb says what was done."""
    if cue.meaning not in ("on", "give", "due") and not passage.says(cue.first, "had got"):
        return False
    if passage.says(cue.first - 1, "to") and (before := passage.over("verb", cue.first - 2)):
        return before.meaning in ("refuse", "miss", "stop")
    index = passage.skip(cue.stop, "not just already also now been be to never still yet")
    return passage.after("verb", index) is not None and not passage.says(index, "regular usual on")


def _refers_back(passage: Passage, cue: Cue) -> bool:
    """As in "so I held it", "it was withheld" and "her last dose was given"."""
    if cue.meaning in ("on", "order"):
        return False
    if passage.says(cue.stop, "it") and not passage.pause(cue.stop):
        return True
    subject = passage.skip(cue.first - 1, "was is 's has been not now being", -1)
    is_passive = subject < cue.first - 1 and cue.meaning in ("hold", "refuse", "gave")
    return passage.says(subject, "dose") or (is_passive and passage.says(subject, "it so"))


def _has_no_other_object(passage: Passage, cue: Cue) -> bool:
    """Tells "refused at 8" from "refused breakfast"."""
    subject = cue.first - 1
    is_passive = passage.is_any(("drug", "quantity", "route"), subject) or passage.says(
        subject, "was were been not"
    )
    can_be_passive = cue.meaning not in _ORDERS and not passage.says(cue.first, "had")
    if is_passive and can_be_passive and not passage.pause(cue.first):
        return True
    index = cue.stop if passage.pause(cue.stop) else passage.skip(cue.stop, "a an the her his some any")
    if (
        passage.pause(index)
        or passage.is_any(DETAILS, index)
        or passage.says(index, "it that dose doses one more")
    ):
        return True
    # These take any object: "as she had no cannula".
    if passage.says(cue.first, "had took needed required"):
        return False
    if passage.is_any(FILLERS, index):
        return True
    if passage.says(index, "to") and cue.meaning in ("refuse", "due", "start"):
        return passage.over("verb", index + 1) is not None or passage.says(index + 1, "be")
    # With no punctuation, the next sentence may follow at once.
    is_next_topic = index == cue.stop and passage.is_any(
        ("sign", "drug", "observations", "no_allergies", "allergy"), index
    )
    if is_next_topic and cue.meaning not in (*_ORDERS, "due"):
        return True
    return passage.is_any(("link", "purpose", "condition", "comparison"), index)
