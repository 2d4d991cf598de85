"""The vocabularies here are invented, and so are their ids."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.language.concepts import Expander
from bedside.language.concepts.outside import Outside
from bedside.language.concepts.releases import find_release
from bedside.language.concepts.terminology import Terminology, store
from bedside.language.lexicon import Lexicon

OBO = r"""format-version: 1.2

[Term]
id: EX:1
name: glimmer fever ! a comment
def: "A \"made-up\" fever. It passes." [EX:someone]
synonym: "GLF2" EXACT ABBREVIATION []
synonym: "shiny fever" EXACT layperson []
synonym: "quixotic pyrexia" BROAD []
xref: UMLS:C9000010 {source="EX:equivalentTo"}

[Term]
id: EX:2
name: withdrawn ague
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""

SSSOM = """# curie_map:
#   EX: http://example.org/
subject_id\tsubject_label\tpredicate_id\tobject_id\tpredicate_modifier
EX:1\tglimmer fever\tskos:exactMatch\tUMLS:C9000010\t
EX:2\tloose ague\tskos:broadMatch\tUMLS:C9000011\t
EX:3\tdenied ague\tskos:exactMatch\tUMLS:C9000012\tNot
"""


def name(cui, text, *, preferred=False, source="MSH", kind="PT", language="ENG", suppressed="N"):
    status = "P" if preferred else "S"
    return f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||{source}|{kind}|1|{text}|0|{suppressed}||\n"


@pytest.fixture
def release(tmp_path):
    folder = tmp_path / "2099AA" / "META"
    folder.mkdir(parents=True)
    names = [
        name("C9000001", "ZQS"),
        name("C9000001", "Zorbic quiver syndrome", preferred=True),
        name("C9000001", "the shakes", source="CHV"),
        name("C9000001", "tremblote zorbique", language="FRE"),
        name("C9000001", "old zorbosis", suppressed="O"),
        name("C9000002", "ZQS - Zinc quota screen"),
        name("C9000002", "Zinc quota screen", preferred=True),
        name("C9000003", "Indwelling urinary catheter", preferred=True),
    ]
    (folder / "MRCONSO.RRF").write_text("".join(names))
    (folder / "MRSTY.RRF").write_text(
        "C9000001|T047|B2|Disease or Syndrome|AT1||\nC9000002|T059|B1|Laboratory Procedure|AT2||\n"
    )
    (folder / "MRDEF.RRF").write_text(
        "C9000001|A1|AT3||MSH|An idiopathic kinetic tremor.|N||\n"
        "C9000001|A1|AT4||MEDLINEPLUS|<p>A shaking of the hands. More follows.</p>|N||\n"
        "C9000002|A1|AT5||MSH|A blood test of the zinc level.|N||\n"
    )
    return folder


def imported(source, tmp_path):
    found = find_release(source)
    path = tmp_path / "terminology" / f"{found.name}.sqlite"
    read = []
    store(found.records(read.append), path)
    assert sum(read) == found.size_bytes
    return Terminology(path)


def test_a_release_gives_names_types_plain_definitions_and_consumer_terms(release, tmp_path):
    (sense,) = imported(release.parent, tmp_path).senses("zorbic quiver syndrome", short=False)
    assert (sense.cui, sense.source, sense.semantic_type) == ("C9000001", "UMLS", "Disease or Syndrome")
    assert (sense.plain, sense.wording) == ("A shaking of the hands.", "the shakes")


def test_foreign_and_suppressed_names_are_left_out(release, tmp_path):
    terminology = imported(release, tmp_path)
    assert terminology.senses("tremblote zorbique", short=False) == []
    assert terminology.senses("old zorbosis", short=False) == []


def test_a_release_adds_short_forms_conditions_and_missing_ids(release, tmp_path, expander):
    licensed = Expander(expander.inventory, Lexicon("en-AU"), Outside([imported(release, tmp_path)]))
    assert licensed.expand("Her hands shake from ZQS.")[0].cui == "C9000001"
    assert licensed.expand("Send blood for a ZQS, her zinc is low.")[0].cui == "C9000002"
    assert [one.cui for one in licensed.expand("Zorbic quiver syndrome. IDC in.")] == ["C9000001", "C9000003"]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (b"C9000004|ENG|P|L1|PF", "line 9.*cut short"),
        (b"\xff\xfe|\n", "line 9.*UTF-8"),
        (b"x" * 2_000_000, "longer"),
    ],
    ids=["cut short", "not text", "endless line"],
)
def test_a_broken_release_leaves_the_old_vocabulary_whole(release, tmp_path, ending, cause):
    imported(release, tmp_path)
    before = (tmp_path / "terminology" / "umls.sqlite").read_bytes()
    with (release / "MRCONSO.RRF").open("ab") as file:
        file.write(ending)
    with pytest.raises(BedsideError, match=cause):
        imported(release, tmp_path)
    assert (tmp_path / "terminology" / "umls.sqlite").read_bytes() == before
    assert not list((tmp_path / "terminology").glob("*.partial"))


def test_an_empty_release_is_refused(release, tmp_path):
    (release / "MRCONSO.RRF").write_text("")
    with pytest.raises(BedsideError, match="no English terms"):
        imported(release, tmp_path)


def test_an_ontology_gives_its_exact_synonyms_and_cross_references(tmp_path):
    (tmp_path / "ex.obo").write_text(OBO, "utf-8-sig", newline="\r\n")
    terminology = imported(tmp_path / "ex.obo", tmp_path)
    (sense,) = terminology.senses("GLF2", short=True)
    assert (sense.expansion, sense.cui, sense.source) == ("glimmer fever", "C9000010", "ex")
    assert (sense.plain, sense.wording) == ('A "made-up" fever.', "shiny fever")
    for absent in ("quixotic pyrexia", "withdrawn ague", "part of"):
        assert terminology.senses(absent, short=False) == []


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_only_exact_mappings_are_taken(tmp_path, separator):
    (tmp_path / "ex.sssom.tsv").write_text(SSSOM.replace("\t", separator))
    terminology = imported(tmp_path / "ex.sssom.tsv", tmp_path)
    assert [sense.cui for sense in terminology.senses("Glimmer fever", short=False)] == ["C9000010"]
    assert (
        terminology.senses("loose ague", short=False) == terminology.senses("denied ague", short=False) == []
    )


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\n  \n"])
@pytest.mark.parametrize(
    ("file_name", "content"),
    [("ex.obo", OBO), ("ex.tsv", SSSOM), ("MRCONSO.RRF", name("C9000001", "Å fever") * 2)],
    ids=["obo", "sssom", "rrf"],
)
def test_line_ends_and_blank_lines_make_no_difference(tmp_path, file_name, content, line_end):
    def records(text):
        (tmp_path / file_name).write_bytes(text.encode())
        return list(find_release(tmp_path / file_name).records(lambda _: None))

    assert records(content.replace("\n", line_end)) == records(content) != []


def test_the_public_samples_import(evaluation_data, tmp_path):
    folder = evaluation_data / "terminology"
    assert imported(folder / "mondo_exactmatch_umls.sssom.tsv", tmp_path).senses("asthma", short=False)[0].cui
    preferred = (folder / "umls-sample" / "MRCONSO.RRF").read_text().split("|")
    (sense,) = imported(folder / "umls-sample", tmp_path).senses(preferred[14], short=False)
    assert sense.cui == preferred[0]


def test_a_damaged_store_says_what_to_do(tmp_path):
    (tmp_path / "umls.sqlite").write_text("not a database, though long enough to be taken for one")
    with pytest.raises(BedsideError, match="Import it again"):
        Terminology(tmp_path / "umls.sqlite")


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([("ex.obo", OBO), ("ex.tsv", SSSOM)]), st.integers(0, 400), st.binary(max_size=4))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(tmp_path, sample, place, noise):
    path, content = tmp_path / sample[0], sample[1].encode()
    path.write_bytes(content[:place] + noise + content[place + 3 :])
    try:
        records = list(find_release(path).records(lambda _: None))
    except BedsideError as error:
        assert path.name in str(error)
    else:
        assert all(record.concept for record in records)
