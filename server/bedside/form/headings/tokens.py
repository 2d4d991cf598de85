"""Tokens and sentences, cut the same way for training and for tagging."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

# Speech can run on with no full stop. Cutting it keeps the work for each token bounded.
MAX_SENTENCE_TOKENS = 100
_SENTENCE_ENDS = frozenset(".?!")
# spaCy strips affixes one at a time, which is quadratic in the length of a word.
_WORD = re.compile(r"\S{1,60}")
_TITLES = ("dr", "mr", "mrs", "ms", "prof", "st")


class Token(NamedTuple):
    text: str
    start: int
    end: int


@cache
def _tokenizer() -> Any:
    # Imported here, since reading a view or a label should not pay for it. Its tokenizer has no types.
    from spacy.lang.en import English
    from spacy.util import compile_infix_regex

    tokenizer: Any = English().tokenizer
    # Hyphenated words and rates stay whole; a comma or full stop with no space after it does not.
    tokenizer.infix_finditer = compile_infix_regex(
        [r"(?<=[^\W\d])[,;()]", r"[,;()](?=[^\W\d])", r"(?<=[^\W\d]{2})\.(?=\w)", r"\.{2,}|[…—]"]
    ).finditer
    tokenizer.url_match = None  # "stable.she" is not a web address
    for title in _TITLES:
        for spelling in (f"{title}.", f"{title.title()}.", f"{title.upper()}."):
            tokenizer.add_special_case(spelling, [{"ORTH": spelling}])
    return tokenizer


def tokenize(text: str) -> list[Token]:
    """The words and punctuation of `text`, without its white space."""
    return [
        Token(part, word.start() + offset, word.start() + offset + len(part))
        for word in _WORD.finditer(text)
        for part, offset in _split(word[0])
    ]


@lru_cache(maxsize=4096)
def _split(word: str) -> list[tuple[str, int]]:
    # spaCy encodes its input, and a lone surrogate has no encoding.
    encodable = word.encode(errors="replace").decode()
    return [(token.text, token.idx) for token in _tokenizer()(encodable)]


def sentences(tokens: Sequence[str]) -> Iterator[slice]:
    start = 0
    for end, token in enumerate(tokens, 1):
        if token in _SENTENCE_ENDS or end - start == MAX_SENTENCE_TOKENS or end == len(tokens):
            yield slice(start, end)
            start = end
