"""Another way that a labelled handover could have come out of the recogniser."""

from random import Random

from bedside.form.headings.labels import NO_HEADING

Labelled = list[tuple[str, str]]  # each token with its label

_MARKS = (",", ".")


def as_if_heard(tokens: Labelled, random: Random) -> Labelled:
    """With commas and full stops dropped or swapped, and capitals changed."""
    dropping = random.choice((0.2, 0.5, 1))
    lower_case = dropping == 1 and random.random() < 0.5
    result: Labelled = []
    for text, label in tokens:
        if text in _MARKS:
            if random.random() < dropping:
                continue
            if label == NO_HEADING and random.random() < 0.3:
                text = random.choice(_MARKS)
        elif lower_case:
            text = text.lower()
        elif result and result[-1][0] == ".":
            text = text[0].upper() + text[1:]
        elif text.istitle() and "name" not in label.lower():
            text = text.lower()
        result.append((text, label))
    return result
