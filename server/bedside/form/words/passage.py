"""A stretch of one patient's handover, with its cues, sentences and clauses."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import cast

from bedside.form.facts import Reason
from bedside.form.words.cues import Cue, CueBook
from bedside.form.words.tokens import Pause, tokenize, word_set
from bedside.language.drugs import Drug, DrugMention

_NEGATION_REACH = 4


class Passage:
    """Places are token indexes, and a stretch runs from `first` up to `stop`, which is not part of it."""

    def __init__(self, text: str, book: CueBook, drugs: Iterable[DrugMention] = ()) -> None:
        self.text = text
        self.tokens = tokenize(text, book.words)
        self.known_words = book.words
        self.drugs: dict[int, Drug] = {}
        self._cues: dict[str, list[Cue]] = {}
        self._over: list[dict[str, Cue]] = [{} for _ in self.tokens]
        for group, cues in book.find(self.tokens).items():
            for cue in cues:
                self.mark(group, cue)
        starts = [token.start for token in self.tokens]
        for mention in drugs:
            self.mark_drug(bisect_left(starts, mention.start), bisect_left(starts, mention.end), mention.drug)
        places = range(len(self.tokens) + 1)
        self._sentence_starts = [index for index in places if self.pause(index) in (".", "?")]
        self._clause_starts = [index for index in places if self.starts_clause(index)]

    def __len__(self) -> int:
        return len(self.tokens)

    def mark(self, group: str, cue: Cue) -> None:
        """Adds a cue that a reader has found for itself."""
        cues = self._cues.setdefault(group, [])
        cues.insert(bisect_left(cues, cue.first, key=lambda other: other.first), cue)
        for index in range(cue.first, cue.stop):
            self._over[index][group] = cue

    def mark_drug(self, first: int, stop: int, drug: Drug) -> None:
        if first < stop:
            self.drugs[first] = drug
            self.mark("drug", Cue(first, stop, drug.name))

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def says(self, index: int, words: str) -> bool:
        """Whether a token is one of some words, given with spaces between them."""
        return self.word(index) in word_set(words)

    def says_within(self, first: int, stop: int, words: str) -> bool:
        return any(self.says(index, words) for index in range(first, stop))

    def skip(self, index: int, words: str, step: int = 1) -> int:
        """The first token from here on, forwards or backwards, that is none of the words."""
        while self.says(index, words):
            index += step
        return index

    def with_article(self, index: int) -> int:
        """Where a noun begins, counting the "the" or "her" before it."""
        return index - self.says(index - 1, "the her his any some")

    def pause(self, index: int) -> Pause:
        """The mark before a token. Both ends of the passage count as full stops."""
        if index >= len(self.tokens):
            return "?" if self.tokens and "?" in self.text[self.tokens[-1].end :] else "."
        return self.tokens[index].pause if index > 0 else "."

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        return self.tokens[first].start, self.tokens[stop - 1].end

    def said(self, first: int, stop: int) -> str:
        start, end = self.offsets(first, stop)
        return " ".join(self.text[start:end].split())

    def over(self, group: str, index: int) -> Cue | None:
        """The cue of a group that covers a token."""
        return self._over[index].get(group) if 0 <= index < len(self.tokens) else None

    def is_any(self, groups: Iterable[str], index: int) -> bool:
        return 0 <= index < len(self.tokens) and not self._over[index].keys().isdisjoint(groups)

    def before(self, group: str, index: int) -> Cue | None:
        """The cue that ends just before a token, with no pause between."""
        return None if self.pause(index) else self.over(group, index - 1)

    def after(self, group: str, index: int) -> Cue | None:
        """The cue that starts at a token, with no pause before it."""
        cue = self.over(group, index)
        return cue if cue and cue.first == index and not self.pause(index) else None

    def cues(self, group: str, first: int = 0, stop: int | None = None) -> Sequence[Cue]:
        """The cues of a group that start within a stretch."""
        cues = self._cues.get(group, [])
        low = bisect_left(cues, first, key=lambda cue: cue.first)
        high = len(cues) if stop is None else bisect_left(cues, stop, key=lambda cue: cue.first)
        return cues[low:high]

    def amounts(self, first: int, stop: int) -> list[Cue]:
        """The quantities of a stretch that are not times."""
        return [cue for cue in self.cues("quantity", first, stop) if not self.over("clock", cue.first)]

    def aside(self, index: int) -> Reason | None:
        """Why the words here say nothing of this patient, if they do not."""
        cue = self.over("aside", index)
        return cast(Reason, cue.meaning) if cue else None

    def strangers(self, first: int, stop: int, groups: Iterable[str]) -> list[int]:
        """The tokens of a stretch that are neither linking words nor covered by one of `groups`."""
        known = {"link", *groups}
        unknown = (index for index in range(first, stop) if not self.is_any(known, index))
        return [index for index in unknown if not self._is_adverb(index)]

    def _is_adverb(self, index: int) -> bool:
        return self.word(index).endswith("ly") and not self.says(index, "family belly supply")

    def starts_clause(self, index: int) -> bool:
        return self.pause(index) != "" or self.after("clause", index) is not None

    def sentence(self, index: int) -> tuple[int, int]:
        return _around(self._sentence_starts, index)

    def clause(self, index: int) -> tuple[int, int]:
        return _around(self._clause_starts, index)

    def sentences_between(self, first: int, last: int) -> int:
        return bisect_right(self._sentence_starts, last) - bisect_right(self._sentence_starts, first)

    def pauses_between(self, first: int, last: int) -> bool:
        return any(self.pause(index) for index in range(first + 1, last + 1))

    def leading(self, group: str, index: int, reach: int) -> Cue | None:
        """The nearest cue of a group within `reach` tokens before this one, in its clause."""
        cues = self.cues(group, max(self.clause(index)[0], index - reach), index)
        return cues[-1] if cues else None

    def is_negated(self, index: int, reach: int = _NEGATION_REACH) -> bool:
        """Whether a negation governs the token, with only linking words and verbs between."""
        negation = self.leading("negation", index, reach)
        if negation is None or self.over("no_allergies", negation.first):
            return False
        between = range(negation.stop, index)
        return not self.strangers(between.start, index, ("medicine_link", "sign_link", "verb")) and all(
            self.word(word) != "and" for word in between
        )

    def correction(self, first: int, stop: int) -> Cue | None:
        """The last words in a stretch by which the speaker corrects herself.

        A bare "no" or "actually" is one only if a value, or a restatement, comes next.
        """
        for cue in reversed(self.cues("correction", first, stop)):
            if self.word(cue.first) != "no" or self.pause(cue.stop) or not self._negates(cue.stop):
                return cue
        return None

    def has_second_thoughts(self, first: int, stop: int) -> bool:
        """Whether a value follows an "um", or is followed by a closing "actually" or "sorry"."""
        afterword = self.over("correction", stop)
        return self.tokens[first].hesitates or (afterword is not None and self.pause(afterword.stop) == ".")

    def _negates(self, index: int) -> bool:
        restates = self.says(index, "# it that she he i they her his over")
        return not restates and self.over("correction", index) is None


def _around(starts: list[int], index: int) -> tuple[int, int]:
    position = min(bisect_right(starts, index), len(starts) - 1)
    return starts[position - 1], starts[position]
