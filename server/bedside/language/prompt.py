"""Chooses the text that the recogniser is told came before, to set its ear to the ward."""

import tomllib
from collections import Counter
from collections.abc import Sequence

from bedside.language.lexicon import Lexicon, find_terms
from bedside.language.numbers import find_numbers
from bedside.language.phrases import term_key
from bedside.language.spelling import respell
from bedside.resources import CONFIG
from bedside.settings import Locale

_GENERAL = "nursing"
_RECENT_CHARACTERS = 600
_MOST_NAME_CHARACTERS = 50
# More doctors than this would crowd out the rest. The corrector spells their names instead.
_MOST_DOCTORS = 3


class Prompter:
    """Thread-safe. A prompt holds no numbers, because a recogniser can repeat its prompt into silence."""

    def __init__(self, lexicon: Lexicon, locale: Locale) -> None:
        self._lexicon = lexicon
        table = tomllib.loads((CONFIG / "vocabulary" / "prompts.toml").read_text("utf-8"))
        self._style: str = table["style"][locale]
        self._prompts = {name: respell(topic["prompt"], locale) for name, topic in table["topic"].items()}
        self._topic_of_cue = {
            term_key(respell(cue, locale)): name
            for name, topic in table["topic"].items()
            for cue in topic.get("cues", ())
        }

    def prompt(self, said: str, names: Sequence[str] = ()) -> str:
        """The prompt for what follows `said`, in a handover about the people in `names`."""
        return " ".join(filter(None, (self._people(names), self._prompts[self._topic(said)], self._style)))

    def _topic(self, said: str) -> str:
        """The topic with the most terms in recent talk. Of equals, the one spoken of last."""
        found = find_terms(said[-_RECENT_CHARACTERS:], self._lexicon.vocabulary.terms)
        topics = [self._topic_of_cue.get(term_key(term.text), term.specialty) for _, _, term in found]
        counts = Counter(topic for topic in reversed(topics) if topic != _GENERAL)
        return counts.most_common(1)[0][0] if counts else _GENERAL

    def _people(self, names: Sequence[str]) -> str:
        doctors = self._lexicon.vocabulary.doctors
        chosen: list[str] = []
        for name in (*names, *(doctors if len(doctors) <= _MOST_DOCTORS else ())):
            fits = len(", ".join([*chosen, name])) <= _MOST_NAME_CHARACTERS
            if fits and name.strip() and not find_numbers(name):
                chosen.append(name)
        return ", ".join(chosen) + "." if chosen else ""
