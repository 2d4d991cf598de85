from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.client.stored import ROUND, store

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FIND_VIOLATIONS = """async () => {
  const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations } = await axe.run({ runOnly: tags, preload: false, resultTypes: ["violations"] });
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  const isTooWide = ({ scrollWidth, clientWidth }) => scrollWidth > clientWidth;
  const tooWide = [...document.querySelectorAll("html, main, .scroller, .dock")].filter(isTooWide);
  return [...found, ...tooWide.map(({ tagName, className }) => `scrolls sideways: ${tagName} ${className}`)];
}"""


@pytest.mark.skipif(not AXE.is_file(), reason="axe is absent: run `npm install`")
@pytest.mark.parametrize(("width", "theme"), [(320, "dark"), (1280, "light")])
def test_no_screen_breaks_wcag(open_tablet, server, nurse, width, theme):
    handover = store(server, nurse, ROUND)
    tablet = open_tablet(server.url, viewport={"width": width, "height": 800}, color_scheme=theme)
    page = tablet.page
    page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")

    def check(shown):
        expect(shown).to_be_visible()
        assert page.evaluate(FIND_VIOLATIONS) == []

    check(page.get_by_role("heading", name="Sign in"))
    tablet.sign_in(nurse)
    check(page.get_by_text("Ann Lee"))
    page.get_by_role("link", name="Words").click()
    check(page.get_by_text("On the list"))
    tablet.open(handover).mark("MS").click()
    check(tablet.card)
    page.keyboard.press("Escape")
    if tablet.form.is_hidden():
        page.get_by_role("button", name="Form has flags").click()
        check(tablet.form)
    tablet.press("Patient view")
    check(page.get_by_text("What the words mean"))
    page.get_by_role("link", name="All handovers").click()
    tablet.press("Record")
    check(tablet.bar.get_by_text("Saving as you speak"))
    tablet.press("Stop")
    tablet.wait_until_done()
