"""From what the recogniser wrote to what belongs in a handover."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bedside.language.checks import find_checks, offer
from bedside.language.dictation import spelt_letters, spoken_punctuation
from bedside.language.judging import Judge, decide
from bedside.language.lexicon import Lexicon, Vocabulary
from bedside.language.mending import SURE, WORTH_JUDGING, Proposal, propose_terms
from bedside.language.mishearings import propose_known_mishearings
from bedside.language.names import name_words, propose_names
from bedside.language.passage import Passage
from bedside.language.quantities import safe_quantities, spoken_numbers
from bedside.language.rewriting import Replacement, Rewriting
from bedside.language.spelling import respell
from bedside.language.spellings import load_spellings, zipf
from bedside.language.targets import prepare
from bedside.settings import Locale
from bedside.transcript import Check, Edit, Word

__all__ = ["Correction", "Corrector", "Judge"]

_CONTEXT_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    edits: tuple[Edit, ...]
    checks: tuple[Check, ...]


class Corrector:
    """Mends misheard terms and applies written form. Thread-safe: it keeps nothing between calls."""

    def __init__(self, lexicon: Lexicon, locale: Locale) -> None:
        self._lexicon = lexicon
        self._locale = locale
        prepare(lexicon.vocabulary)

    def correct(
        self,
        raw: str,
        *,
        before: str = "",
        names: Sequence[str] = (),
        words: Sequence[Word] = (),
        judge: Judge | None = None,
    ) -> Correction:
        """Corrects `raw`, which follows `before` in a handover about the people in `names`.

        `words` brings the recogniser's confidence. `judge` is asked once at most; without it, only
        what the text makes sure is mended.
        """
        vocabulary = self._lexicon.vocabulary
        lead = before[-_CONTEXT_CHARACTERS:] + " " if before else ""
        passage = Passage(lead + raw, len(lead), vocabulary)
        proposals = [
            replace(proposal, start=proposal.start - len(lead), end=proposal.end - len(lead))
            for proposal in _proposals(passage, names, least=WORTH_JUDGING if judge else SURE)
            if proposal.start >= len(lead)
        ]
        accepted, offered = decide(raw, proposals, words, judge)

        rewriting = Rewriting(raw)
        rewriting.apply(Replacement(each.start, each.end, each.written, each.kind) for each in accepted)
        for rule in self._written_form(vocabulary, names):
            rewriting.apply(
                replace(change, start=max(change.start - len(lead), 0), end=change.end - len(lead))
                for change in rule(lead + rewriting.text)
                if change.start >= len(lead) or (change.kind == "punctuation" and change.end > len(lead))
            )
        checks = [offer(proposal, rewriting) for proposal in offered]
        checks += find_checks(rewriting, words, self._lexicon)
        checks.sort(key=lambda check: check.start)
        return Correction(rewriting.text, tuple(rewriting.edits), tuple(checks))

    def _written_form(
        self, vocabulary: Vocabulary, names: Sequence[str]
    ) -> list[Callable[[str], Iterable[Replacement]]]:
        return [
            spoken_punctuation,
            lambda text: spelt_letters(text, vocabulary),
            lambda text: spoken_numbers(text, vocabulary),
            lambda text: safe_quantities(text, self._locale),
            lambda text: _local_spelling(Passage(text, 0, vocabulary), name_words(names), self._locale),
        ]


def _proposals(passage: Passage, names: Sequence[str], *, least: float) -> Iterator[Proposal]:
    known_names = name_words(names)
    yield from propose_names(passage, names)
    yield from propose_known_mishearings(passage, known_names)
    yield from propose_terms(passage, known_names, least=least)


def _local_spelling(passage: Passage, names: frozenset[str], locale: Locale) -> Iterator[Replacement]:
    for index, token in enumerate(passage.tokens):
        spelt = respell(token.text, locale)
        if spelt == token.text or token.key in names or passage.follows_a_title(index):
            continue
        if not any(_is_a_word(spelling.lower(), passage.vocabulary) for spelling in (spelt, token.text)):
            continue
        # The "Center" of a hospital's name is spelt as its owners spell it.
        if token.opens_sentence or not token.capitalised or token.key in passage.vocabulary.terms:
            yield Replacement(token.start, token.end, spelt, "spelling")


def _is_a_word(word: str, vocabulary: Vocabulary) -> bool:
    return word in vocabulary.terms or word in load_spellings().medical or zipf(word) > 0
