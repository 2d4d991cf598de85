import pytest

from bedside.records.store import Records
from bedside.settings import Settings


@pytest.fixture
def settings(tmp_path):
    return Settings(data=tmp_path / "data")


@pytest.fixture
def records(settings):
    with Records.open(settings) as records:
        yield records
