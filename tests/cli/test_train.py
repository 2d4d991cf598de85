import json
import re

from bedside.form.headings import Tagger
from bedside.form.headings.features import MODEL_FOLDER
from bedside.form.headings.labels import label_named
from bedside.form.headings.tagger import ward_weights
from bedside.records.segments import Passage
from bedside.records.store import Records
from bedside.settings import Settings
from bedside.transcript import Segment
from tests.cli.test_evaluate import store

NAMES = ["Ann Poole", "Raj Menon", "Eli Stroud", "Mia Kwan", "Tom Vance", "Ida Roth", "Lou Abara", "Kit Nash"]


def ward_labels(tmp_path, change=lambda line: line):
    """On this ward, "the purple pathway" is how a discharge is announced."""
    lines = [
        "[bed Bed {}], [given {}] [last {}], came in with [reason pneumonia]. "
        "She is on [discharge the purple pathway]. She is on [med amoxicillin].".format(bed, *name.split())
        for bed, name in enumerate(NAMES, 1)
    ]
    (tmp_path / "labels.txt").write_text("\n".join(map(change, lines)))
    return tmp_path / "labels.txt"


def labels_of(text, data):
    return {heading.label for heading in Tagger.load(Settings(data=data)).tag(text)}


def test_a_ward_teaches_its_own_phrase_and_keeps_the_other_headings(bedside, tmp_path):
    data, discharge = tmp_path / "data", label_named("discharge")
    assert discharge not in labels_of("He is on the purple pathway.", data)

    result = bedside("train", "form", ward_labels(tmp_path), "--json")

    assert result.returncode == 0, result.stderr
    scores = json.loads(result.stdout)
    assert scores["new"]["micro_f1"] > scores["packaged"]["micro_f1"]
    assert discharge in labels_of("He is on the purple pathway.", data)
    assert label_named("allergy") in labels_of("He is allergic to codeine.", data)


def test_half_labelled_handovers_replace_nothing_unless_forced(bedside, tmp_path):
    lines = (MODEL_FOLDER / "handovers" / "cardiac.txt").read_text("utf-8")
    (tmp_path / "beds.txt").write_text(re.sub(r"\[(?!bed )\S+ ([^]]+)\]", r"\1", lines), "utf-8")
    weights = ward_weights(Settings(data=tmp_path / "data"))

    refused = bedside("train", "form", tmp_path / "beds.txt")
    assert (refused.returncode, weights.exists()) == (2, False)
    assert "Mark every heading" in refused.stderr

    assert bedside("train", "form", tmp_path / "beds.txt", "--force").returncode == 0
    assert weights.exists()


def test_weights_can_be_rebuilt_from_the_packaged_handovers_alone(bedside, tmp_path):
    other = tmp_path / "other"
    result = bedside("train", "form", "--fresh", "--out", ward_weights(Settings(data=other)))
    assert result.returncode == 0, result.stderr
    assert ward_weights(Settings(data=other)).exists()
    assert label_named("reason") in labels_of("He came in with gout.", other)
    assert not (tmp_path / "data").exists()


def test_too_little_to_train_on_is_one_clear_line(bedside, tmp_path):
    (tmp_path / "one.txt").write_text("[bed Bed 4]")
    for arguments, cause in [((), "Name a file"), ((tmp_path / "one.txt",), "at least 4")]:
        result = bedside("train", "form", *arguments)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert cause in result.stderr


def test_a_text_is_drafted_on_one_line(bedside):
    result = bedside("train", "draft", "-", stdin="Bed 4.\nShe came in with pneumonia.\n")
    assert result.stdout == "[bed Bed 4]. She came in with [reason pneumonia].\n"


def test_only_handovers_that_a_nurse_revised_are_drafted_and_that_is_audited(bedside, tmp_path):
    with Records.open(Settings(data=tmp_path / "data")) as records:
        store(records, "bed 9", "Bed 9.")
        revised = store(records, "bed for", "Bed for.")
        records.segments.add(revised, Passage(Segment(0, 0, 1, "bed for", "Bed 4."), author="Ana Lee"))

        assert bedside("train", "draft").stdout == "[bed Bed 4].\n"
        assert [line.action for line in records.audit.newest(limit=9, handover=revised)] == ["exported"]
