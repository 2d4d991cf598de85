from typing import get_args

import pytest

from bedside.errors import BedsideError
from bedside.form.headings.labels import LABELS
from bedside.form.headings.views import Fact, load_views
from bedside.form.patient import LISTS
from bedside.settings import Settings

WARD_VIEW = """
title = "Rénal"
[[sections]]
title = "Fluids"
fields = [{ title = "In and out", headings = ["Diet", "MyShift_Contraption"], facts = ["lines"] }]
"""


def views_with(folder, name, text, encoding="utf-8"):
    (folder / "form" / "views").mkdir(parents=True)
    (folder / "form" / "views" / name).write_text(text, encoding)
    return load_views(Settings(data=folder))


@pytest.mark.parametrize("name", ["nicta", "isbar", "ipass"])
def test_each_packaged_view_shows_every_heading_and_charted_fact_once(tmp_path, name):
    view = load_views(Settings(data=tmp_path))[name]
    fields = [field for section in view.sections for field in section.fields]
    assert sorted(label for field in fields for label in field.headings) == sorted(LABELS)
    assert sorted(fact for field in fields for fact in field.facts) == sorted(
        {*get_args(Fact)} - {"not_charted"}
    )


def test_a_view_can_name_everything_on_a_patients_form():
    assert set(get_args(Fact)) == {*LISTS, "scores"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_ward_adds_its_own_view(tmp_path, encoding):
    views = views_with(tmp_path, "Renal.toml", WARD_VIEW, encoding)
    assert set(views) == {"nicta", "isbar", "ipass", "renal"}
    assert views["renal"].title == "Rénal"
    assert views["renal"].sections[0].fields[0].headings == ("MyShift_Input/Diet", "MyShift_Contraption")


def test_a_wards_view_replaces_the_packaged_one_of_its_name(tmp_path):
    assert views_with(tmp_path, "isbar.toml", WARD_VIEW)["isbar"].title == "Rénal"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WARD_VIEW.replace("Diet", "Deit"), "sections 1 fields 1 headings 1: 'Deit' is not a heading"),
        (WARD_VIEW.replace("lines", "drips"), "facts 1: .*'lines'"),
        (WARD_VIEW.replace("facts", "fact"), "fields 1 fact: "),
        (
            WARD_VIEW.split("fields")[0] + 'fields = [{ title = "Bare" }]',
            "'Bare' needs `headings` or `facts`",
        ),
        ('title = "Empty"', "sections: "),
        ("title = Unquoted", "not valid TOML.*line 1"),
    ],
)
def test_a_slip_in_a_view_is_named(tmp_path, text, cause):
    with pytest.raises(BedsideError, match=rf"renal\.toml.*{cause}"):
        views_with(tmp_path, "renal.toml", text)
