from concurrent.futures import ThreadPoolExecutor

import pytest

from bedside.errors import BedsideError
from bedside.language.ward_words import Entry, WardWords, make_entry, parse_entries

ADA = Entry("Ada Quill", "patient", "4")


@pytest.mark.parametrize(
    "text",
    [
        "bed,patient\n4,Ada Quill\n5,\n",
        "Ward 7 list\n\nBed No;Patient Name;Consultant\r\nBed 04;ADA QUILL;Dr Ng\r\n",
        'Name,Bed\n"QUILL, Ada",four\n',
        "term,kind,bed\nAda Quill,patient,4\n",
        "bed,patient\nSide room 2,\nHDU 3,\n4,Ada Quill\n",
        "Bed\tFirst name\tSurname\n4\tAda\tQuill\n",
    ],
)
def test_a_patient_list_is_read_as_people_save_it(text):
    assert parse_entries(text) == [ADA]


@pytest.mark.parametrize(
    "text", ["4,Ada Quill\n5,\n", "Ada Quill\t4\n", "4 Ada Quill\n", "Bed 4: Ada Quill\n"]
)
def test_a_patient_list_needs_no_header(text):
    assert parse_entries(text, kind="patient") == [ADA]


def test_a_formulary_loses_its_strengths_and_keeps_its_ingredients():
    entries = parse_entries("Brand,Generic name\nZorbelax 5 mg tablet,Oxycodone/naloxone\n")
    assert entries == [Entry("Zorbelax", "drug", ingredient="oxycodone + naloxone")]


def test_words_may_be_listed_by_line_or_by_comma():
    entries = parse_entries("# ours\nWaratah Unit\n\nsluice, pan room\nstaff\n")
    assert [entry.term for entry in entries] == ["Waratah Unit", "sluice", "pan room", "staff"]


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("Ada Quill\n", "patient", "line 1: A patient needs a bed"),
        ("Name,Bed\nBo Marsh,4\nAda Quill,\n", None, "line 3: A patient needs a bed"),
        ("term,kind,bed\nAda Quill,patient,\n", None, "line 2: A patient needs a bed"),
        ("Bed,First name,Surname\n4,Bo,Marsh\n,Quill,\n", None, "line 3: A patient needs a bed"),
        ("4 Bo Marsh\nJo\n", "patient", "line 2: A patient needs a bed"),
        ("4 Bo Marsh\nAda Quill (72)\n", "patient", "line 2: Give a patient's bed and name"),
        ("term,kind\nAda Quill,visitor\n", None, "line 2: The kind must be"),
        ("4,Ada Quill\n", None, "seems to list patients"),
        ("=Quill()\n", None, "begin with a letter"),
        ("Quill" * 30, None, "100 characters"),
    ],
)
def test_a_bad_entry_is_refused_by_its_line_and_is_not_quoted(text, kind, cause):
    with pytest.raises(BedsideError, match=cause) as raised:
        parse_entries(text, kind=kind)
    assert "Quill" not in str(raised.value)


def test_a_bed_gives_its_present_patient_only(tmp_path):
    ward = WardWords(tmp_path)
    ward.add([ADA, make_entry("Bo Marsh", "patient", "5")])
    assert ward.names_for_bed("Bed four") == ["Ada Quill"]
    ward.add([make_entry("Cy Reed", "patient", "4")])
    assert ward.names_for_bed("4") == ["Cy Reed"]
    assert ward.names_for_bed(None) == ward.names_for_bed("6") == []
    assert ward.path.stat().st_mode & 0o077 == 0


def test_replacing_one_kind_keeps_the_others(tmp_path):
    ward = WardWords(tmp_path)
    ward.add([Entry("sluice"), make_entry("Bo Marsh", "patient", "5")])
    ward.add([ADA], replace=True)
    assert ward.entries() == (Entry("sluice"), ADA)


def test_changes_made_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: WardWords(tmp_path).add([Entry(f"word{number}")]), range(12)))
    assert len(WardWords(tmp_path).entries()) == 12
