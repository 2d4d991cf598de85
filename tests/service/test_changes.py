from hypothesis import given
from hypothesis import strategies as st

from bedside.service.changes import choose, undo
from bedside.transcript import Check, Edit, Segment

_text = st.text("ab ", max_size=4)


@st.composite
def corrected(draw):
    """A segment with edits, and a check anywhere in it."""
    raw = text = "x"
    edits = []
    for heard, written, between in draw(st.lists(st.tuples(_text, _text, _text), max_size=4)):
        if heard != written:
            edits.append(Edit(len(text), len(text) + len(written), heard, written, len(raw), "sound"))
        raw, text = raw + heard + between, text + written + between
    start = draw(st.integers(0, len(text) - 1))
    check = Check(start, draw(st.integers(start + 1, len(text))), "choice", "Which?", (draw(_text),))
    return Segment(0, 0, 1, raw, text, edits=tuple(edits), checks=(check,))


@given(corrected(), st.data())
def test_after_any_choice_undoing_every_edit_in_any_order_gives_what_was_heard(segment, data):
    (check,) = segment.checks
    chosen = segment.text[: check.start] + check.choices[0] + segment.text[check.end :]
    segment = choose(segment, 0, 0)
    assert segment.text == chosen
    while segment.edits:
        for edit in segment.edits:
            assert segment.text[edit.start : edit.end] == edit.written
            assert segment.raw[edit.heard_start :].startswith(edit.heard)
        segment = undo(segment, data.draw(st.integers(0, len(segment.edits) - 1)))
    assert segment.text == segment.raw


def test_a_doubt_about_words_outlasts_undoing_their_edit():
    edit = Edit(0, 4, "five milligrams", "5 mg", 0, "unit")
    checks = (Check(0, 1, "number", "Unclear", ("9",)), Check(5, 13, "drug", "Unclear", ("codeine",)))

    segment = undo(
        Segment(0, 0, 1, "five milligrams morphine", "5 mg morphine", edits=(edit,), checks=checks), 0
    )

    doubted = [(segment.text[check.start : check.end], check.choices) for check in segment.checks]
    assert doubted == [("five milligrams", ()), ("morphine", ("codeine",))]
