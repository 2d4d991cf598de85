"""Where the packaged read-only files and the per-user cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "config").is_dir() else _PACKAGE.parents[1]

CLIENT = _ROOT / "client"
CONFIG = _ROOT / "config"
MODELS = _ROOT / "models"


def cache_folder() -> Path:
    """The folder for converted models and indexes. Nothing in it is about a patient."""
    return Path(os.environ.get("BEDSIDE_CACHE") or user_cache_path("bedside"))
