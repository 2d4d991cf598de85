"""Cuts a long handover into blocks, so that new words cause only the last block to be read again."""

import re
from collections.abc import Iterator

_SHORTEST_CHARACTERS = 1000
_LONGEST_CHARACTERS = 1600
# From the best place to cut to the worst. Nothing that is said carries over into a sentence that starts so.
_PLACES = (
    re.compile(
        r"(?<=[.!?])\s+(?=(?:She|He) (?:is|has|needs|lives|came)\b|(?:Otherwise|Plan|Obs|Vitals|Also)\b)"
    ),
    re.compile(
        r"(?<=[a-z][.!?])\s+(?=[A-Z])(?!(?:Sorry|No|I|Actually|Make|Wait|Oh|It|That|Now|Last|Next|Scratch)\b)"
    ),
    re.compile(r"(?<!sorry)(?<!if)\s+(?=(?:she|he|otherwise)\b)", re.I),
    re.compile(r"(?<=[a-z]{4})\s+(?=[a-z]{4})|\s+(?=\S{40})", re.I),
)


def find_blocks(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A cut depends only on the text near it, so the cuts stay where they are as the text grows."""
    while end - start > _LONGEST_CHARACTERS:
        first, stop = start + _SHORTEST_CHARACTERS, start + _LONGEST_CHARACTERS
        found = (place.search(text, first, stop) for place in _PLACES)
        cut = next((match.end() for match in found if match), stop)
        yield start, cut
        start = cut
    yield start, end
