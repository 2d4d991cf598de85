import pytest

from bedside.pipeline.engine import Engine
from bedside.settings import Settings


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """The default models: these tests ask for every word, which the smallest cannot give."""
    with Engine.load(Settings(data=tmp_path_factory.mktemp("data"))) as engine:
        yield engine
