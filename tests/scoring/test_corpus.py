import pytest

from bedside.errors import BedsideError
from bedside.scoring.corpus import (
    HYPOTHESIS_COLUMNS,
    REFERENCE_COLUMNS,
    Document,
    pair_documents,
    read_corpus,
)

CLEAN = [("a-1", "no pain, café"), ("a-2", "obs due")]
FILES = {
    "plain.trn": "no pain, café (a-1)\nobs due (a-2)\n",
    "commented.ref": ";; night\n\nno pain, café(a-1)  \n\nobs due (a-2)",
    "plain.csv": 'id,text\na-1,"no pain, café"\na-2,obs due\n',
    "excel.txt": "Night shift;\n;\nSrc;Multiscript\na-1.wav;no pain, café\n;\na-2.wav;obs due\n",
    "plain.jsonl": '{"id": "a-1", "text": "no pain, café"}\n\n{"ID": "a-2", "Text": "obs due"}\n',
    "transcribed": '{"file": "x/a-1.ogg", "text": "no pain, café"}\n{"file": "a-2.ogg", "text": "obs due"}',
}


def read(path, columns=REFERENCE_COLUMNS):
    return [(document.id, document.text.strip()) for document in read_corpus(path, columns)]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
)
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_documents_however_it_was_saved(tmp_path, name, line_end, encoding):
    (tmp_path / name).write_text(FILES[name], encoding=encoding, newline=line_end)
    assert read(tmp_path / name) == CLEAN


def test_a_folder_gives_its_text_files_and_not_its_recordings_or_hidden_files(tmp_path):
    for name, text in {
        "a-1.txt": "no pain, café",
        "a-2.TXT": "obs due",
        "a-1.wav": "",
        "._a.txt": "",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert read(tmp_path) == CLEAN


def test_one_file_may_hold_both_sides(tmp_path):
    (tmp_path / "both.csv").write_text("id,text,reference\n1,heard,said\n")
    assert read(tmp_path / "both.csv") == [("1", "said")]
    assert read(tmp_path / "both.csv", HYPOTHESIS_COLUMNS) == [("1", "heard")]


def test_two_plain_texts_pair_whatever_their_names(tmp_path):
    for name in ("said.txt", "heard.txt"):
        (tmp_path / name).write_text("Slept well.\nObs due (per the chart)\n")
    sides = [read_corpus(tmp_path / name, REFERENCE_COLUMNS) for name in ("said.txt", "heard.txt")]
    assert pair_documents(*sides) == (*sides, [], [])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ref", "Night shift\nobs due (a-2)\n", "line 1: a TRN line ends with its id"),
        ("a.txt", 'Night shift\n{"id": 1, "text": ""}\n', "line 1: not JSON"),
        ("a.jsonl", '{"id": 1, "text": null}\n', "line 1: no text under text"),
        ("a.jsonl", '{"id": 1, "ref": ""}\n{"id": 2, "text": ""}\n', "line 2: no text under ref"),
        ("a.jsonl", '{"text": ""}\n', 'line 1: no "id"'),
        ("a.csv", "id,text\n,obs\n", "line 2: the id is empty"),
        ("a.csv", "1,obs\n", "needs a header row"),
        ("a.trn", "", "no documents"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(BedsideError, match=cause):
        read(tmp_path / name)


def documents(ids):
    return [Document(name, "obs", "file") for name in ids]


def test_documents_missing_on_either_side_are_named():
    pairing = pair_documents(documents("ab"), documents("cb"))
    assert [document.id for document in pairing.references] == ["b"]
    assert (pairing.without_hypothesis, pairing.without_reference) == (["a"], ["c"])
    counted = pair_documents(documents("ab"), documents("cb"), count_missing=True)
    assert [document.text for document in counted.hypotheses] == ["", "obs"]


@pytest.mark.parametrize(("ids", "cause"), [("aa", "also at"), ("xy", "No id is on both sides")])
def test_ids_that_cannot_be_paired_are_refused(ids, cause):
    with pytest.raises(BedsideError, match=cause):
        pair_documents(documents("ab"), documents(ids))
