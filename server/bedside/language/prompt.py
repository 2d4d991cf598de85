"""Chooses the text that the recogniser is told came before, to set its ear to the ward."""

import tomllib
from collections import Counter
from collections.abc import Sequence

from bedside.language.lexicon import Lexicon, find_terms
from bedside.language.numbers import is_numeric
from bedside.language.spelling import respell
from bedside.resources import CONFIG
from bedside.settings import Locale

_RECENT_CHARACTERS = 600
_MOST_NAME_CHARACTERS = 60
_MOST_DOCTORS = 3


class Prompter:
    """Thread-safe. A prompt holds no numbers, because a recogniser can repeat its prompt into silence."""

    def __init__(self, lexicon: Lexicon, locale: Locale) -> None:
        self._lexicon = lexicon
        table = tomllib.loads((CONFIG / "vocabulary" / "prompts.toml").read_text("utf-8"))
        self._style: str = table["style"][locale]
        self._topics = {topic: respell(text, locale) for topic, text in table["topic"].items()}

    def prompt(self, said: str, names: Sequence[str] = ()) -> str:
        """The prompt for what follows `said`, in a handover about the people in `names`."""
        vocabulary = self._lexicon.vocabulary
        topics = Counter(
            term.specialty for _, _, term in find_terms(said[-_RECENT_CHARACTERS:], vocabulary.terms)
        )
        del topics["nursing"]
        topic = topics.most_common(1)[0][0] if topics else "nursing"
        people = ", ".join(name for name in names if not any(map(is_numeric, name.split())))
        introduction = people[:_MOST_NAME_CHARACTERS] + "." if people else ""
        return " ".join(filter(None, (introduction, self._topics[topic], self._style)))
