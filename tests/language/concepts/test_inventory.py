import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from bedside.errors import BedsideError
from bedside.language.concepts import Expander
from bedside.language.concepts.inventory import FOLDER, SLOT, Inventory, form_key
from bedside.language.phrases import term_key
from bedside.settings import Settings

CHECK_IDS = Path(__file__).parents[3] / "benchmarks" / "concept_ids.py"


def test_every_sense_is_typed_and_explained(expander):
    assert len(expander.inventory.readings) >= 700
    for sense in expander.inventory.senses.values():
        assert sense.semantic_type and sense.wording and sense.plain.endswith("."), sense
        assert bool(sense.cui) == bool(sense.source), sense


def test_every_rival_sense_has_examples(expander):
    rivals = [
        one for readings in expander.inventory.readings.values() if len(readings) > 1 for one in readings
    ]
    assert [one.usage.name for one in rivals if not one.usage.examples] == []
    assert [text for one in rivals for text in one.usage.examples if text.count(SLOT) != 1] == []


def test_usage_and_warnings_name_only_what_exists(expander):
    inventory = expander.inventory
    for path in FOLDER.glob("usage/*.toml"):
        assert {term_key(name) for name in tomllib.loads(path.read_text("utf-8"))} <= inventory.senses.keys()
    types = {sense.semantic_type for sense in inventory.senses.values()}
    for group in tomllib.loads((FOLDER / "types.toml").read_text("utf-8"))["neighbours"]:
        assert set(group["types"]) <= types
    for entry in tomllib.loads((FOLDER / "unsafe.toml").read_text("utf-8"))["unsafe"]:
        for short_form in entry["short_forms"]:
            assert any(one.sense and one.sense.warning for one in inventory.readings[form_key(short_form)])


def check_ids(tables, *arguments):
    return subprocess.run([sys.executable, CHECK_IDS, tables, *arguments], capture_output=True, text=True)


def test_the_public_tables_bear_out_every_id(evaluation_data):
    result = check_ids(evaluation_data / "terminology")
    assert result.returncode == 0, result.stdout


def test_the_check_catches_an_id_of_another_concept(evaluation_data, tmp_path):
    (tmp_path / "ids.tsv").write_text("name\tcui\tsource\nvancomycin\tC0006826\tVanderbilt\n")
    result = check_ids(evaluation_data / "terminology", "--ids", tmp_path / "ids.tsv")
    assert result.returncode == 1
    assert "does not give C0006826 to vancomycin" in result.stdout


def test_a_ward_adds_short_forms_and_senses(tmp_path):
    (tmp_path / "concepts").mkdir()
    (tmp_path / "concepts" / "ours.csv").write_text(
        "Our list\nAbbreviation;Meaning\nZPU;zebra pod unit\nCBA;hypertension\nMS;meal supervision\n",
        "utf-16",
    )
    expander = Expander.load(Settings(data=tmp_path))
    new, known, rival = expander.expand("ZPU, CBA. Needs MS at every meal.")
    assert (new.expansion, new.cui) == ("zebra pod unit", None)
    assert (known.cui, known.wording) == ("C0020538", "high blood pressure")
    assert rival.expansion == "meal supervision"


def test_a_wards_table_is_found_in_capitals_and_the_litter_beside_it_is_not(tmp_path):
    (tmp_path / "OURS.CSV").write_text("short_forms,expansion\nZPU,zebra pod unit\n")
    for litter in ("._OURS.CSV", "~$OURS.csv"):
        (tmp_path / litter).write_bytes(b"\0\5")
    assert "zpu" in Inventory("en-AU", tmp_path).readings


@pytest.mark.parametrize(
    ("row", "cause"), [("XY,thing,C12", "not a UMLS id"), ("XY:often,thing,", "like PT"), ("XY,,", "missing")]
)
def test_a_bad_row_in_a_wards_table_is_named(tmp_path, row, cause):
    (tmp_path / "ours.csv").write_text(f"short_forms,expansion,cui\n{row}\n")
    with pytest.raises(BedsideError, match=f"line 2: .*{cause}"):
        Inventory("en-AU", tmp_path)
