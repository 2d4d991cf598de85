"""Marks, meanings, the form and the ward's words, as a nurse uses them."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.client.stored import ROUND, WORD_SECONDS, store

HIGHLIGHTED = "[...CSS.highlights.get('source')].join(' ')"


@pytest.fixture
def handover(server, nurse, tablet):
    stored = store(server, nurse, ROUND)
    tablet.open(stored)
    return stored


def test_edits_are_undone_and_checks_settled_for_good(tablet, handover, api):
    page = tablet.page
    tablet.mark("120/80").focus()
    expect(tablet.card).to_contain_text("Heard as “one twenty over eighty”")
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(tablet.text).to_contain_text("blood pressure one twenty over eighty")
    expect(tablet.card).to_be_hidden()
    assert page.evaluate("Boolean(document.activeElement.closest('.transcript'))")

    tablet.press("3 to check")
    tablet.press("“morphine” is right")
    tablet.press("2 to check")
    tablet.press("Change to “hypocalcaemia”")
    expect(page.get_by_role("button", name="1 to check")).to_be_visible()

    text = api.get(f"/v1/handovers/{handover}").json()["text"]
    assert "one twenty over eighty" in text
    assert "hypocalcaemia" in text
    expect(tablet.text).to_have_text(text)


def test_meanings_show_and_a_patient_sees_only_their_own_plain_words(tablet, handover):
    page = tablet.page
    tablet.mark("obs").hover()
    expect(tablet.card).to_contain_text("Observations")
    page.keyboard.press("Escape")
    expect(tablet.card).to_be_hidden()
    tablet.mark("QD").click()
    expect(tablet.card).to_contain_text("Do not use")
    page.keyboard.press("Escape")

    tablet.mark("MS").click()
    tablet.press(re.compile("^Mitral stenosis"), within=tablet.card)
    expect(tablet.mark("MS")).not_to_have_class(re.compile("doubt"))

    tablet.press(re.compile("Tom Baker"), within=tablet.form.get_by_role("group", name="Patients"))
    tablet.press("Patient view")
    expect(page.get_by_role("region", name="Patient view")).to_contain_text("What the words mean")
    on_screen = page.locator("body").inner_text()
    assert "Mitral stenosis" in on_screen
    assert "every day" in on_screen
    assert "QD" not in on_screen
    assert "Ann Lee" not in on_screen


def test_a_value_leads_to_its_words_and_plays_only_them(tablet, handover):
    with tablet.page.expect_response("**/audio?*") as playing:
        tablet.press("Blood pressure 120/80 mmHg")
    assert tablet.page.evaluate(HIGHLIGHTED) == "blood pressure 120/80"

    asked = {name: float(value) for name, (value,) in parse_qs(urlsplit(playing.value.url).query).items()}
    start = len(" ".join(ROUND[:2]).split()) * WORD_SECONDS
    end = start + len(ROUND[2].split(",")[0].split()) * WORD_SECONDS
    assert playing.value.ok
    assert start - WORD_SECONDS < asked["start"] <= start
    assert end <= asked["end"] < end + WORD_SECONDS


def test_flags_scores_and_layouts_are_kept(tablet, handover):
    expect(tablet.form).to_contain_text("NEWS2 score 5")
    tablet.press("Use scale 2")
    expect(tablet.form).to_contain_text("NEWS2 score 4")
    expect(tablet.form.get_by_role("group", name="Flags")).to_contain_text("high-risk")
    tablet.press("Confirm")
    expect(tablet.form).to_contain_text("(confirmed)")
    tablet.page.get_by_label("Form layout").select_option("I-PASS")

    tablet.page.reload()
    for kept in ("Illness severity", "SpO₂ scale 2", "(confirmed)"):
        expect(tablet.form).to_contain_text(kept)
    expect(tablet.form.get_by_role("group", name="Flags")).to_be_hidden()


def test_a_value_read_from_doubtful_words_says_so_until_they_are_settled(tablet, server, nurse):
    tablet.open(store(server, nurse, ["He takes hydralazine twenty five milligrams."]))
    value = tablet.form.get_by_role("button", name="hydralazine 25 mg")
    expect(value).to_contain_text("(check the words)")
    tablet.press("1 to check")
    tablet.press("“hydralazine” is right")
    expect(value).not_to_contain_text("(check the words)")


def test_patients_of_a_round_are_kept_apart_joined_and_split(tablet, handover):
    patients = tablet.form.get_by_role("group", name="Patients").get_by_role("button")
    patients.last.click()
    expect(tablet.form).to_contain_text("Heart rate 68/min")
    expect(tablet.form).to_contain_text("Heart rate 60/min (corrected)")
    expect(tablet.form).to_contain_text("Plan missing")
    expect(tablet.form).not_to_contain_text("morphine")

    tablet.press("Join to the patient before")
    tablet.press("Join them")
    expect(patients).to_have_count(0)
    tablet.press("Split into two patients")
    tablet.press(re.compile("^Bed 5, Tom Baker"))
    expect(patients).to_have_text(["Bed 4, Ann Lee", "Bed 5, Tom Baker"])


def test_markup_stays_text_and_marks_keep_their_place_after_an_emoji(tablet, server, nurse):
    markup = "<img src=x onerror=alert()>"
    store(server, nurse, [f"{markup} 🙂 𠮷 pulse ninety two."], bed="<b>", patient=markup)
    tablet.page.reload()
    tablet.page.get_by_role("link", name=f"Bed <b>, {markup}").click()
    expect(tablet.page.get_by_role("heading", level=1)).to_have_text(f"Bed <b>, {markup}")
    expect(tablet.text).to_contain_text(markup)
    expect(tablet.mark("92")).to_be_visible()
    tablet.press("Heart rate 92/min")
    assert tablet.page.evaluate(HIGHLIGHTED) == "pulse 92"
    assert tablet.page.locator("main img, main b").count() == 0


def test_the_wards_words_are_typed_uploaded_and_removed(tablet, server, nurse):
    page = tablet.page
    page.get_by_role("link", name="Words").click()
    page.get_by_role("combobox").select_option("Doctor")
    page.get_by_label("Type them").fill("Nguyen\nOyelaran")
    tablet.press("Add")
    expect(page.get_by_text("Added 2.")).to_be_visible()

    page.get_by_role("combobox").select_option("Patient")
    page.get_by_label("Type them").fill("4, " + "far too long " * 10)
    tablet.press("Add")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("characters at most")
    page.get_by_label("Type them").clear()
    from_excel = "Bed;Patient\r\n4;Siobhán Lee\r\n".encode("utf-16")
    page.get_by_label("Or choose a file").set_input_files(
        {"name": "a.csv", "mimeType": "", "buffer": from_excel}
    )
    tablet.press("Add")
    expect(page.get_by_text("Siobhán Lee")).to_be_visible()

    tablet.press("Remove Nguyen")
    expect(page.get_by_text("On the list (2)")).to_be_visible()
    words = server.client(user=nurse).get("/v1/words").json()["words"]
    assert [(word["term"], word["kind"]) for word in words] == [
        ("Oyelaran", "doctor"),
        ("Siobhán Lee", "patient"),
    ]
