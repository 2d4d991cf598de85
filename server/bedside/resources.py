"""Where the packaged read-only files and the per-user cache are."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from bedside.errors import BedsideError

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "config").is_dir() else _PACKAGE.parents[1]

CLIENT = _ROOT / "client"
CONFIG = _ROOT / "config"
MODELS = _ROOT / "models"


def cache_folder() -> Path:
    """The folder for converted models and indexes. Nothing in it is about a patient."""
    return Path(os.environ.get("BEDSIDE_CACHE") or user_cache_path("bedside"))


def built_once(target: Path, build: Callable[[Path], object]) -> Path:
    """`target`, made first if it is missing. `build` writes a file or a folder at the path that it is given.

    One thread or process builds while the others wait. The result takes its name only when whole, so an
    interruption leaves nothing half done. Raises BedsideError if it cannot be written.
    """
    if target.exists():
        return target
    from filelock import FileLock  # It is slow to import, and every command imports this module.

    # The name stays as it is, since some writers go by its suffix.
    unfinished = Path(f"{target}.unfinished") / target.name
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                shutil.rmtree(unfinished.parent, ignore_errors=True)
                unfinished.parent.mkdir()
                build(unfinished)
                unfinished.rename(target)
                shutil.rmtree(unfinished.parent)
    except OSError as error:
        raise BedsideError(
            f"Cannot write to the cache {target.parent}: {error.strerror or error}."
        ) from error
    return target
