import pytest

from bedside.language.lexicon import Lexicon
from bedside.language.numbers import find_numbers
from bedside.language.prompt import Prompter

TALK = ["", "atrial fibrillation", "a seizure", "on dialysis", "asthma", "diabetes", "sepsis", "a laparotomy"]


@pytest.mark.parametrize("locale", ["en-AU", "en-GB", "en-US"])
def test_each_topic_has_its_own_short_prompt_with_no_numbers(locale):
    prompter = Prompter(Lexicon(locale), locale)
    prompts = {prompter.prompt(said, ["Ada Quill", "Bed 4", "Long" * 30]) for said in TALK}
    assert len(prompts) == len(TALK)
    assert all(len(prompt) < 200 and not find_numbers(prompt) for prompt in prompts)


def test_the_prompt_follows_the_talk_and_keeps_nothing():
    prompter = Prompter(Lexicon("en-AU"), "en-AU")
    first = prompter.prompt("")
    prompt = prompter.prompt("She has angina. Now wheezy, with pneumonia.", ["Ada Quill"])
    assert "nebs" in prompt
    assert "Ada Quill" in prompt
    assert prompter.prompt("") == first
