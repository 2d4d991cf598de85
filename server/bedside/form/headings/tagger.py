"""Text in, headings out."""

from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Self

from bedside.form.headings.crf import Weights
from bedside.form.headings.features import CONTEXT_TOKENS, MODEL_FOLDER, Featurizer
from bedside.form.headings.labels import CLASSES, NO_HEADING, Heading
from bedside.form.headings.tokens import sentences, tokenize
from bedside.language.lexicon import Lexicon
from bedside.settings import Settings

PACKAGED_WEIGHTS = MODEL_FOLDER / "weights.npz"
# Enough for the longest sentence and the context before it.
BEFORE_CHARACTERS = 1000
# A live handover is tagged again as it grows, and only its last sentence is new.
_REMEMBERED_SENTENCES = 512


def ward_weights(settings: Settings) -> Path:
    """Where `bedside train form` puts a hospital's own weights."""
    return settings.data / "models" / "headings" / "weights.npz"


class Tagger:
    """Thread-safe."""

    def __init__(self, featurizer: Featurizer, weights: Weights) -> None:
        self._featurizer = featurizer
        self._weights = weights
        self._labels = lru_cache(_REMEMBERED_SENTENCES)(self._classify)

    @classmethod
    def load(cls, settings: Settings) -> Self:
        """With the ward's own weights if it has any. Raises BedsideError if they cannot be read."""
        path = ward_weights(settings)
        weights = Weights.read(path if path.exists() else PACKAGED_WEIGHTS)
        tagger = cls(Featurizer(Lexicon.load(settings)), weights)
        tagger.tag("Ready.")  # Loads spaCy and the drug names now, and not in the first live update.
        return tagger

    def tag(self, text: str, *, before: str = "") -> list[Heading]:
        """The headings of `text` in order, with offsets into it. `before` is what was said earlier.

        Sentence by sentence or all at once, the result is the same. The headings of an unfinished
        sentence can change as it grows.
        """
        tokens = tokenize(text)
        words = tuple(token.text for token in tokenize(before[-BEFORE_CHARACTERS:]) + tokens)
        first = len(words) - len(tokens)
        headings = []
        for sentence in sentences(words):
            if sentence.stop <= first:
                continue
            earlier = words[max(sentence.start - CONTEXT_TOKENS, 0) : sentence.start]
            labels = self._labels(earlier, words[sentence])
            places = range(sentence.start - first, sentence.stop - first)
            labelled = [(tokens[at], label) for at, label in zip(places, labels, strict=True) if at >= 0]
            for label, group in groupby(labelled, key=lambda pair: pair[1]):
                run = [token for token, _ in group]
                if label != NO_HEADING:
                    headings.append(Heading(run[0].start, run[-1].end, label))
        return headings

    def _classify(self, earlier: tuple[str, ...], sentence: tuple[str, ...]) -> list[str]:
        classes = self._weights.classify(self._featurizer.features(earlier, sentence))
        return [CLASSES[number] for number in classes]
