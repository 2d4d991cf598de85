import tomllib

import pytest

from bedside.errors import BedsideError
from bedside.language.correction import Corrector
from bedside.language.lexicon import SPECIALTIES, Lexicon, specialty_file
from bedside.language.ward_words import WardWords, make_entry
from bedside.resources import CONFIG
from bedside.settings import Settings


def test_a_brand_has_its_local_meaning():
    assert Lexicon("en-AU").drug("Cartia").ingredients == ("aspirin",)
    assert Lexicon("en-US").drug("cartia").ingredients == ("diltiazem",)


def test_a_combination_has_the_classes_of_its_ingredients():
    drug = Lexicon("en-GB").drug("co-amoxiclav")
    assert drug.ingredients == ("amoxicillin", "clavulanic acid")
    assert "penicillin" in drug.classes


def test_drugs_are_found_by_their_longest_name():
    text = "Well versed in insulin aspart, normal. Saline, Panadeine Forte and tolmetin."
    found = [text[mention.start : mention.end] for mention in Lexicon("en-AU").find_drugs(text)]
    assert found == ["insulin aspart", "Saline", "Panadeine Forte", "tolmetin"]


def test_terms_are_spelt_for_the_locale():
    assert "anaemia" in Lexicon("en-GB").terms("condition")
    assert "anemia" in Lexicon("en-US").terms("condition")


def test_every_drug_that_the_vocabulary_files_name_is_in_the_table():
    groups = tomllib.loads((CONFIG / "vocabulary" / "sound-alikes.toml").read_text("utf-8"))["groups"]
    groups += [specialty_file(specialty).get("drugs", []) for specialty in SPECIALTIES]
    drugs = Lexicon("en-AU").drug
    assert [name for group in groups for name in group if not (drugs(name) and drugs(name).classes)] == []


def test_a_wards_words_take_effect_with_no_restart(tmp_path):
    lexicon = Lexicon.load(Settings(data=tmp_path))
    corrector = Corrector(lexicon, "en-AU")
    heard = "Dr Vishwanathen started zorbalax 5 mg."
    assert corrector.correct(heard).text == heard

    ward = WardWords(tmp_path)
    ward.add(
        [make_entry("Zorbelax", "drug", ingredient="oxycodone"), make_entry("Dr Vishwanathan", "doctor")]
    )
    assert corrector.correct(heard).text == "Dr Vishwanathan started Zorbelax 5 mg."
    assert "opioid" in lexicon.drug("zorbelax").classes

    ward.remove()
    assert corrector.correct(heard).text == heard


def test_a_spoilt_file_stops_a_start_but_not_a_running_handover(tmp_path, caplog):
    ward = WardWords(tmp_path)
    ward.add([make_entry("Zorbelax", "drug")])
    lexicon = Lexicon.load(Settings(data=tmp_path))
    assert lexicon.drug("Zorbelax")
    ward.path.write_text("term,kind\nAda Quill,patient\n")
    assert lexicon.drug("Zorbelax")
    assert "line 2" in caplog.text
    assert "Quill" not in caplog.text
    with pytest.raises(BedsideError, match="needs a bed"):
        Lexicon.load(Settings(data=tmp_path))
