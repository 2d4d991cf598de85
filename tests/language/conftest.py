import pytest

from bedside.language.correction import Corrector
from bedside.language.lexicon import Lexicon


@pytest.fixture(scope="session")
def corrector():
    return Corrector(Lexicon("en-AU"), "en-AU")


@pytest.fixture(scope="session")
def written(corrector):
    return lambda text, **context: corrector.correct(text, **context).text
