from concurrent.futures import ThreadPoolExecutor

import pytest

from bedside.errors import BedsideError
from bedside.resources import built_once


def test_a_file_is_built_once_however_many_ask_at_a_time(tmp_path):
    builds = []

    def build(path):
        builds.append(path.suffix)
        path.write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: built_once(tmp_path / "new" / "index.npy", build).read_text(), range(8))
    assert list(found) == ["whole"] * 8
    assert builds == [".npy"]


def test_an_interrupted_folder_is_not_kept_and_is_built_afresh(tmp_path):
    def interrupted(path):
        path.mkdir()
        (path / "half").touch()
        raise KeyboardInterrupt

    target = tmp_path / "model"
    with pytest.raises(KeyboardInterrupt):
        built_once(target, interrupted)
    assert not target.exists()
    assert list(built_once(target, lambda path: path.mkdir()).iterdir()) == []
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == [target]


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(BedsideError, match="Cannot write to the cache"):
        built_once(tmp_path / "cache" / "index", lambda path: path.touch())
