"""What mending must never do, however well the sounds agree and whatever the recogniser thinks."""

from collections.abc import Sequence
from enum import Enum

from bedside.language.lexicon import Vocabulary
from bedside.language.morphemes import contrast
from bedside.language.numbers import NUMBER_WORDS
from bedside.language.phonetics import sound_distance, sound_of
from bedside.language.phrases import FORMULATIONS, FREQUENCIES, NEGATIONS, ROUTES, SIDES, word_set
from bedside.language.spellings import load_spellings, zipf
from bedside.language.units import UNIT_WORDS

_COUNTING = NUMBER_WORDS | {"half", "quarter", "double"}
PROTECTED = _COUNTING | UNIT_WORDS | ROUTES | FREQUENCIES | FORMULATIONS | NEGATIONS | SIDES
_NEGATED_VERBS = word_set(
    "isnt wasnt arent werent hasnt havent hadnt doesnt dont didnt cant wont couldnt shouldnt"
)
_NEGATING_PREFIXES = ("a", "an", "un", "non", "in", "im", "ir", "dis", "dys", "de", "anti", "contra")
_OPPOSITES = ("hyper", "hypo")
# So little that it is the same word spelt another way.
_RESPELLING_COST = 0.35
_FREE_WORD_ZIPF = 4.0


class Verdict(Enum):
    ALLOWED = "allowed"
    OFFER_ONLY = "offer only"  # a nurse may choose it
    FORBIDDEN = "forbidden"


def verdict(heard: Sequence[str], meant: Sequence[str], cost: float, vocabulary: Vocabulary) -> Verdict:
    """On writing the words `meant` for the words `heard`. Both are `term_key`s."""
    if " ".join(heard) in vocabulary.drugs:
        return Verdict.FORBIDDEN
    rulings = {
        _on_protected_words(heard, meant, cost, vocabulary),
        _on_drugs(heard, meant, cost, vocabulary),
        _on_opposites("".join(heard), "".join(meant)),
        _on_negating_prefixes(heard, meant, cost, vocabulary),
    }
    return next(ruling for ruling in reversed(Verdict) if ruling in rulings)


def substance_of(name: str, vocabulary: Vocabulary) -> object | None:
    """Something that is equal for two names of one drug, or None if the name is no drug's."""
    if name in vocabulary.drugs:
        return vocabulary.drugs[name].ingredients
    substance = load_spellings().drugs.get(name)
    if substance in vocabulary.drugs:
        return vocabulary.drugs[substance].ingredients
    return substance


def _on_protected_words(
    heard: Sequence[str], meant: Sequence[str], cost: float, vocabulary: Vocabulary
) -> Verdict:
    lost = [index for index, word in enumerate(heard) if word in PROTECTED or word in _NEGATED_VERBS]
    gained = [word for word in meant if word in PROTECTED]
    if [heard[index] for index in lost] == gained:
        return Verdict.ALLOWED
    if gained:
        misspelt = not lost and len(meant) == 1 and len(meant[0]) >= len("sublingual")
        return Verdict.ALLOWED if misspelt and cost <= _RESPELLING_COST else Verdict.FORBIDDEN
    if " ".join(meant) not in vocabulary.drugs or len(heard) == 1:
        return Verdict.FORBIDDEN
    # The "ten" of "a ten a lol" is a syllable. At either end it may be the dose.
    inside = all(0 < index < len(heard) - 1 and heard[index] in _COUNTING for index in lost)
    return Verdict.ALLOWED if inside else Verdict.OFFER_ONLY


def _on_drugs(heard: Sequence[str], meant: Sequence[str], cost: float, vocabulary: Vocabulary) -> Verdict:
    target = substance_of(" ".join(meant), vocabulary)
    whole = " ".join(heard)
    if (named := substance_of(whole, vocabulary)) is not None:
        respelt = named == target and cost <= _RESPELLING_COST and " ".join(meant) in vocabulary.drugs
        return Verdict.ALLOWED if respelt else Verdict.FORBIDDEN
    named_in_part = {substance_of(word, vocabulary) for word in heard if _names_a_drug(word, vocabulary)}
    if not named_in_part:
        return Verdict.ALLOWED
    if target is None or len(meant) > 1 or cost > _RESPELLING_COST:
        return Verdict.FORBIDDEN
    # "hydro cortisone" is one word, but "nor adrenaline" may be either of two drugs.
    bound_prefix = "".join(heard) == meant[0] and len(heard) == 2 and zipf(heard[0]) < _FREE_WORD_ZIPF
    return Verdict.ALLOWED if named_in_part == {target} or bound_prefix else Verdict.OFFER_ONLY


def _names_a_drug(word: str, vocabulary: Vocabulary) -> bool:
    """The packages also list classes and chemicals, which do not count."""
    return word in vocabulary.drugs or load_spellings().medical.get(word) in ("drug", "other name")


def _on_opposites(heard: str, meant: str) -> Verdict:
    if contrast(heard, meant):
        return Verdict.FORBIDDEN
    for prefix in _OPPOSITES:
        if prefix in heard and prefix not in meant:
            return Verdict.FORBIDDEN
        if prefix in meant and prefix not in heard:
            return Verdict.OFFER_ONLY
    return Verdict.ALLOWED


def _on_negating_prefixes(
    heard: Sequence[str], meant: Sequence[str], cost: float, vocabulary: Vocabulary
) -> Verdict:
    """Neither "a febrile patient" nor "febril" is afebrile, and "areflexic" keeps its a-."""
    if " ".join(meant) in vocabulary.drugs:
        return Verdict.ALLOWED
    heard_word, meant_word = "".join(heard), "".join(meant)
    if (
        heard_word[1:] == meant_word[1:]
        and heard_word != meant_word
        and "a" in (heard_word[0], meant_word[0])
    ):
        return Verdict.FORBIDDEN  # anuresis is not enuresis
    for prefix in _NEGATING_PREFIXES:
        stem = meant_word.removeprefix(prefix)
        is_negated = stem != meant_word and len(stem) > 4 and vocabulary.is_a_word(stem)
        if is_negated and (heard[0] in ("a", "an", "in") or _cost(heard, [stem]) <= cost):
            return Verdict.FORBIDDEN
        stem = heard_word.removeprefix(prefix)
        dropped = stem != heard_word and not meant_word.startswith(prefix)
        if dropped and _cost([stem], meant) < cost - _RESPELLING_COST:
            return Verdict.FORBIDDEN
    return Verdict.ALLOWED


def _cost(heard: Sequence[str], meant: Sequence[str]) -> float:
    return sound_distance(sound_of(heard), sound_of(meant))
