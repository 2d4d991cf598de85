"""scispaCy itself, on a knowledge base that is invented, ids and all."""

import json
from importlib.util import find_spec

import pytest

from bedside.errors import BedsideError
from bedside.language.concepts import Expander
from bedside.settings import Settings

HAS_EXTRA = find_spec("scispacy") is not None
needs_extra = pytest.mark.skipif(not HAS_EXTRA, reason="scispaCy is absent: install the `umls` extra")

ENTITIES = [
    ("C9000001", "Zorbic quiver syndrome", ["ZQS"], "A shaking of the hands. It is rare."),
    ("C9000002", "Zinc quota screen", ["ZQS"], "A blood test of the zinc level."),
    ("C9000003", "Indwelling urinary catheter", [], None),
    ("C9000004", "Marrow stamina", [], None),
]


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linker")
    keys = ("concept_id", "canonical_name", "aliases", "definition")
    lines = [json.dumps(dict(zip(keys, entity, strict=True))) for entity in ENTITIES]
    (folder / "base.jsonl").write_text("\n".join(lines))
    return Expander.load(Settings(data=folder, linker=str(folder / "base.jsonl")))


@needs_extra
def test_an_unknown_short_form_is_linked_by_its_context(linked):
    (concept,) = linked.expand("Her hands shake from ZQS.")
    assert (concept.cui, concept.plain) == ("C9000001", "A shaking of the hands.")
    assert concept.source == "scispaCy (base.jsonl)"


@needs_extra
def test_a_cui_less_sense_gains_its_id(linked):
    assert linked.expand("IDC draining.")[0].cui == "C9000003"


@needs_extra
def test_a_misspelt_span_is_linked_but_left_in_doubt(linked):
    (concept,) = linked.expand("zorbic quivver syndrome", spans=[(0, 23)])
    assert (concept.cui, concept.ambiguous) == ("C9000001", True)


@needs_extra
def test_the_texts_own_definition_outranks_the_inventory(linked):
    (concept,) = linked.expand("Her MS is good.", context="We track marrow stamina (MS) here.")
    assert (concept.expansion, concept.cui, concept.ambiguous) == ("Marrow stamina", "C9000004", False)


@needs_extra
def test_a_definition_that_no_vocabulary_knows_is_cui_less(linked):
    concepts = linked.expand("Wobble board quiz (WBQ) done. Repeat the WBQ.")
    assert [(one.expansion, one.cui) for one in concepts] == [("Wobble board quiz", None)] * 2


@needs_extra
def test_a_broken_knowledge_base_is_named(tmp_path):
    (tmp_path / "base.jsonl").write_text("{not json")
    with pytest.raises(BedsideError, match="Cannot load the knowledge base"):
        Expander.load(Settings(data=tmp_path, linker=str(tmp_path / "base.jsonl")))


@pytest.mark.skipif(HAS_EXTRA, reason="the `umls` extra is installed")
def test_without_the_extra_the_setting_says_what_to_install(tmp_path):
    with pytest.raises(BedsideError, match=r"bedside\[umls\]"):
        Expander.load(Settings(data=tmp_path, linker="umls"))
