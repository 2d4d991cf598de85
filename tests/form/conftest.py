import pytest

from bedside.form.reader import FormReader
from bedside.settings import Settings


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    return FormReader.load(Settings(data=tmp_path_factory.mktemp("ward")))
