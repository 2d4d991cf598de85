from functools import cache

import pytest

from bedside.language.concepts import Expander
from bedside.language.concepts.inventory import Inventory
from bedside.language.lexicon import Lexicon


@pytest.fixture(scope="session")
def expander_for():
    return cache(lambda locale: Expander(Inventory(locale), Lexicon(locale)))


@pytest.fixture(scope="session")
def expander(expander_for):
    return expander_for("en-AU")
