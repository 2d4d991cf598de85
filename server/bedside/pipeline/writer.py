"""Turns settled words into segments: corrected, in written form and with their times."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bedside.language.correction import Correction, Corrector
from bedside.language.cuts import may_cut
from bedside.language.judging import Judge
from bedside.language.prompt import Prompter
from bedside.speech.recogniser import Recogniser, Recognition
from bedside.speech.words import Heard, join
from bedside.transcript import Segment, Word

REMEMBERED_CHARACTERS = 1000
SENTENCE_ENDS = tuple(".?!。？！؟")


@dataclass(frozen=True, slots=True)
class WardLanguage:
    """The stages that know English as wards speak it."""

    prompter: Prompter
    corrector: Corrector


class Writer:
    """Writes one handover. With no `ward`, the recogniser's words stand as they are."""

    def __init__(self, ward: WardLanguage | None, names: Sequence[str], earlier: Sequence[Segment]) -> None:
        self._ward = ward
        self._names = tuple(names)
        self._next_index = earlier[-1].index + 1 if earlier else 0
        self._said = " ".join(segment.text for segment in earlier)[-REMEMBERED_CHARACTERS:]
        self._last_end = earlier[-1].end if earlier else 0.0

    def prompt(self) -> str:
        return self._ward.prompter.prompt(self._said, self._names) if self._ward else ""

    def may_cut(self, before: Sequence[str], after: Sequence[str]) -> bool:
        """Whether a segment may end between these words without parting a number or a term."""
        return (self._ward.corrector.may_cut if self._ward else may_cut)(before, after)

    def preview(self, draft: Sequence[Heard]) -> str:
        """A draft as it would be written if it settled, going by its text alone."""
        raw = join(draft).lstrip(",;: ")
        return (
            self._ward.corrector.correct(raw, before=self._said, names=self._names).text
            if self._ward and raw
            else raw
        )

    def write(self, recogniser: Recogniser, recognition: Recognition, count: int) -> list[Segment]:
        """The first `count` words, a segment to a sentence."""
        heard = recognition.words
        # A comma that comes too late for its word would stand alone.
        skipped = 1 if count and heard[0].text in (",", ";", ":") else 0
        return [
            self._segment(heard[first:last], join(heard[last:]), recogniser.judge(recognition, first, last))
            for first, last in self._sentences(heard[:count], skipped)
            if join(heard[first:last])
        ]

    def _sentences(self, words: Sequence[Heard], first: int) -> Iterator[tuple[int, int]]:
        texts = [word.text.strip() for word in words]
        for last, text in enumerate(texts[first:], first + 1):
            if last == len(texts) or (
                text.endswith(SENTENCE_ENDS) and self.may_cut(texts[:last], texts[last:])
            ):
                yield first, last
                first = last

    def _segment(self, heard: Sequence[Heard], after: str, judge: Judge) -> Segment:
        raw = join(heard)
        words = tuple(self._placed(heard, raw))
        correction = Correction(raw, (), ())
        if self._ward:
            correction = self._ward.corrector.correct(
                raw, before=self._said, after=after, names=self._names, words=words, judge=judge
            )
        index, self._next_index = self._next_index, self._next_index + 1
        self._said = f"{self._said} {correction.text}".lstrip(" ")[-REMEMBERED_CHARACTERS:]
        return Segment(
            index,
            words[0].start,
            words[-1].end,
            raw,
            correction.text,
            words,
            correction.edits,
            correction.checks,
        )

    def _placed(self, heard: Sequence[Heard], raw: str) -> Iterator[Word]:
        offset = 0
        for word in heard:
            if text := word.text.strip():
                offset = raw.index(text, offset)
                # Passes differ a little over where a word ends, and times must never run backwards.
                start = max(round(word.start, 2), self._last_end)
                self._last_end = max(round(word.end, 2), start)
                yield Word(text, offset, start, self._last_end, round(word.confidence, 3))
                offset += len(text)
