import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.form.headings import Heading
from bedside.form.headings.labels import LABELS, label_named
from bedside.training.form.examples import from_markup, packaged_examples, read_examples, to_markup

BED, GENDER, TASK = map(label_named, ["bed", "gender", "task"])


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "labels.txt").write_bytes(text.encode(encoding))
    return read_examples(tmp_path / "labels.txt")


def test_a_pronoun_is_the_gender_unless_it_is_inside_a_mark():
    example = from_markup("[bed Bed 4], she needs [task her bloods].")
    assert example.text == "Bed 4, she needs her bloods."
    assert example.labels == [BED, BED, "NA", GENDER, "NA", TASK, TASK, "NA"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markup_spans_and_tokens_give_the_same_example(tmp_path, encoding):
    spans = {"text": "Zoé, bed 4", "spans": [{"start": 5, "end": 10, "label": BED}]}
    tokens = [["Zoé", 0, 3, "NA"], [",", 3, 4, "NA"], ["bed", 5, 8, BED], ["4", 9, 10, "bed"]]
    lines = "\r\n\r\n".join(map(json.dumps, [spans, {"text": "Zoé, bed 4", "tokens": tokens}]))
    marked = read(tmp_path, "# Ward 7\r\n\r\nZoé, [BED bed 4]\r\n", encoding)
    assert read(tmp_path, lines, encoding) == marked * 2


@given(st.lists(st.tuples(st.text("ab[]é", min_size=1), st.sampled_from(LABELS)), min_size=1))
def test_a_draft_reads_back_as_it_was_tagged(parts):
    text, headings = "", []
    for word, label in parts:
        headings.append(Heading(len(text), len(text) + len(word), label))
        text += f"{word}\n"
    example = from_markup(to_markup(text, headings))
    expected = [next(one.label for one in headings if one.end > start) for start, _ in example.tokens]
    assert len(example.text) == len(text) - 1
    assert example.labels == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[bed 4]\n[bedd bed 5]", "line 2: 'bedd' is not a heading"),
        ("[bed bed 4, [given Ann]", "line 1: a bracket"),
        ("# Ward 7\n", "holds no handovers"),
        ("[bed]", "line 1: a bracket"),
        ("Ward 7 handovers\n[bed 4]", "line 1: no heading is marked"),
        ('{"text": "bed 4"}', 'line 1: expected "text", with'),
        ('{"text": "bed 4", "spans": [{"start": 0, "end": 9, "label": "bed"}]}', "0:9 .* outside the text"),
        ('{"text": "bed 4", "spans": [{"start": "0", "end": 5, "label": "bed"}]}', "line 1: a span is"),
        ('{"text": "bed 4", "spans": []}\n{"text"', "line 2: not JSON"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path, text, cause):
    with pytest.raises(BedsideError, match=cause):
        read(tmp_path, text)


def test_the_packaged_handovers_use_every_heading():
    assert {label for example in packaged_examples() for label in example.labels} == {*LABELS, "NA"}
