"""Both sides of every boundary, written out from the published charts and not from the tables in config."""

import pytest

from bedside.errors import BedsideError
from bedside.form.reader import FormReader
from bedside.settings import Settings

NORMAL = {
    "resps": 14,
    "sats": 98,
    "oxygen": "room air",
    "systolic": 120,
    "pulse": 70,
    "temp": 37,
    "state": "alert",
}
NEWS2 = {
    "resps": {8: 3, 9: 1, 11: 1, 12: 0, 20: 0, 21: 2, 24: 2, 25: 3},
    "sats": {91: 3, 92: 2, 93: 2, 94: 1, 95: 1, 96: 0},
    "oxygen": {"room air": 0, "2 litres": 2, "28% Venturi": 2, "oxygen": 2},
    "systolic": {90: 3, 91: 2, 100: 2, 101: 1, 110: 1, 111: 0, 219: 0, 220: 3},
    "pulse": {40: 3, 41: 1, 50: 1, 51: 0, 90: 0, 91: 1, 110: 1, 111: 2, 130: 2, 131: 3},
    "temp": {35.0: 3, 35.1: 1, 36.0: 1, 36.1: 0, 38.0: 0, 38.1: 1, 39.0: 1, 39.1: 2, 100.4: 0, 100.6: 1},
    "state": {
        "alert": 0,
        "newly confused": 3,
        "responding to voice": 3,
        "responding to pain": 3,
        "unresponsive": 3,
    },
}
SCALE_2_ON_AIR = {83: 3, 84: 2, 85: 2, 86: 1, 87: 1, 88: 0, 92: 0, 93: 0, 100: 0}
SCALE_2_ON_OXYGEN = {83: 3, 84: 2, 85: 2, 86: 1, 87: 1, 88: 0, 92: 0, 93: 1, 94: 1, 95: 2, 96: 2, 97: 3}
MEWS = {
    "systolic": {70: 3, 71: 2, 80: 2, 81: 1, 100: 1, 101: 0, 199: 0, 200: 2},
    "pulse": {40: 2, 41: 1, 50: 1, 51: 0, 100: 0, 101: 1, 110: 1, 111: 2, 129: 2, 130: 3},
    "resps": {8: 2, 9: 0, 14: 0, 15: 1, 20: 1, 21: 2, 29: 2, 30: 3},
    "temp": {34.9: 2, 35.0: 0, 38.4: 0, 38.5: 2},
    "state": {"alert": 0, "responding to voice": 1, "responding to pain": 2, "unresponsive": 3},
}


def rows(table):
    return [(sign, value, points) for sign, values in table.items() for value, points in values.items()]


def said(**changes):
    values = {name: value for name, value in (NORMAL | changes).items() if value is not None}
    words = {"oxygen": "on", "state": "she is"}
    return ", ".join(f"{words.get(name, name)} {value}" for name, value in values.items()) + "."


def details(reader, text, chart="news2"):
    return next(one for one in reader.extract(text)["score_details"] if one["chart"] == chart)


@pytest.mark.parametrize(("sign", "value", "points"), rows(NEWS2))
def test_every_news2_boundary(reader, sign, value, points):
    assert reader.extract(said(**{sign: value}))["scores"]["news2"] == points


@pytest.mark.parametrize(
    ("oxygen", "sats", "points"), rows({"room air": SCALE_2_ON_AIR, "2 litres": SCALE_2_ON_OXYGEN})
)
def test_every_boundary_of_spo2_scale_2(reader, oxygen, sats, points):
    score = details(reader, "She is on scale 2. " + said(sats=sats, oxygen=oxygen))
    assert (score["total"], score["spo2_scale"]) == (points + NEWS2["oxygen"][oxygen], 2)


@pytest.mark.parametrize(("sign", "value", "points"), rows(MEWS))
def test_every_mews_boundary(reader, sign, value, points):
    assert reader.extract(said(**{sign: value}))["scores"]["mews"] == points


@pytest.mark.parametrize(
    ("chart", "changes", "total", "band"),
    [
        ("news2", {"resps": 22, "pulse": 120}, 4, "low"),
        ("news2", {"resps": 25}, 3, "low-medium"),
        ("news2", {"resps": 25, "pulse": 120}, 5, "medium"),
        ("news2", {"resps": 25, "pulse": 140}, 6, "medium"),
        ("news2", {"resps": 25, "pulse": 140, "sats": 95}, 7, "high"),
        ("mews", {"resps": 25, "pulse": 120}, 4, "low"),
        ("mews", {"resps": 25, "pulse": 140}, 5, "high"),
    ],
)
def test_every_band_boundary(reader, chart, changes, total, band):
    score = details(reader, said(**changes), chart)
    assert (score["total"], score["band"]) == (total, band)


@pytest.mark.parametrize("sign", NORMAL)
def test_there_is_no_total_unless_every_input_was_said(reader, sign):
    score = details(reader, said(**{sign: None}))
    assert score["total"] is None
    assert len(score["missing"]) == 1


def test_an_extreme_value_is_flagged_with_no_total(reader):
    score = details(reader, "Pulse 140.")
    assert (score["total"], [flag["code"] for flag in score["flags"]]) == (None, ["extreme"])


@pytest.mark.parametrize(
    "words",
    ["COPD, a CO2 retainer, target sats 88 to 92.", "She is not on scale 2.", "Should she be on scale 2?"],
)
def test_scale_2_is_never_inferred(reader, words):
    score = details(reader, f"{words} {said(sats=90)}")
    assert (score["total"], score["spo2_scale"]) == (3, 1)


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("Tom Hill, 15 years old.", None),
        ("Tom Hill, 16 years old.", 0),
        ("Bed 2, Mia, 6, with asthma.", None),
        ("This is an eight month old.", None),
        ("She is 30 weeks pregnant.", None),
        ("She is 32 weeks.", None),
        ("G2P1 at 28 weeks.", None),
        ("G3 P2, in with a headache.", None),
        ("she is g two p one", None),
        ("Gravida 2.", None),
        ("She is para 1.", None),
        ("A primip with a headache.", None),
        ("At 28 weeks' gestation.", None),
        ("She is 28+3 weeks.", None),
        ("An antenatal admission.", None),
        ("She had para 1 g.", 0),
        ("Review at 6 weeks.", 0),
        ("She has pre-eclampsia.", None),
        ("Oliver is four, in with asthma.", None),
        ("He's 7 and came in with appendicitis.", None),
        ("14F with ketoacidosis.", None),
        ("This baby has bronchiolitis.", None),
        ("She is 6 weeks post op.", 0),
        ("14F catheter in place.", 0),
        ("The catheter is a 14F.", 0),
        ("She is septic. Lactate is 4, came in with a fever.", 0),
        ("Pregnancy was ruled out.", 0),
        ("She is not pregnant.", 0),
        ("Her daughter is pregnant.", 0),
        ("She has a 3 year old son.", 0),
    ],
)
def test_no_news2_for_children_or_in_pregnancy(reader, words, total):
    score = details(reader, f"{words} {said()}")
    assert (score["total"], score["withheld"] is None) == (total, total is not None)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Temp was 39.5 last night. " + said(temp=None), None),
        ("At 2 am " + said() + " At 6 am her pulse was 120.", None),
        ("At 2 am " + said(pulse=120) + " At 6 am " + said(), 0),
        ("Temp was 39.5 last night. " + said(), 0),
        (said(pulse="70, sorry, 120"), 2),
        (said(pulse=700), None),
    ],
)
def test_only_one_set_of_observations_is_scored(reader, text, total):
    assert reader.extract(text)["scores"]["news2"] == total


def test_a_stated_score_is_kept_apart_from_the_computed_one(reader):
    form = reader.extract("Her NEWS is 5. " + said())
    assert (form["scores"]["news2"], form["stated_scores"][0]["value"]) == (0, 5)


def load_with_chart(folder, rows):
    (folder / "form" / "scores").mkdir(parents=True)
    chart = f'title = "Ours"\nextreme_points = 3\nbands = [{{from = 0, name = "low"}}]\n[numbers]\n{rows}'
    (folder / "form" / "scores" / "ours.toml").write_text(chart)
    return FormReader.load(Settings(data=folder))


def test_a_ward_adds_its_own_chart(tmp_path):
    reader = load_with_chart(tmp_path, "heart_rate = [{up_to = 99, points = 0}, {points = 4}]")
    assert reader.extract("Pulse 100.")["scores"] == {"news2": None, "mews": None, "ours": 4}


@pytest.mark.parametrize(
    "rows",
    [
        "heart_rate = [{up_to = 99, points = 0}]",
        "heart_rate = [{up_to = 99, points = 0}, {up_to = 50, points = 1}, {points = 2}]",
        "heart_rate = [{upto = 99, points = 0}, {points = 2}]",
        "pulse = [{points = 0}]",
        "heart_rate = [",
    ],
)
def test_a_faulty_chart_is_refused_by_name(tmp_path, rows):
    with pytest.raises(BedsideError, match=r"ours\.toml"):
        load_with_chart(tmp_path, rows)
