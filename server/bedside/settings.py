"""Every setting, read from flags, then the environment, then a TOML file."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

Locale = Literal["en-AU", "en-GB", "en-US"]


class Settings(BaseSettings):
    """A setting `name` is `BEDSIDE_NAME` in the environment."""

    model_config = SettingsConfigDict(env_prefix="BEDSIDE_", frozen=True, use_attribute_docstrings=True)

    data: Path = Field(default_factory=lambda: user_data_path("bedside"))
    """The folder for handovers and for the ward's own words, forms and weights."""
    locale: Locale = "en-AU"
    """The ward's spelling, brand names and abbreviations."""
    language: str = "en"
    """The language spoken, unless a handover names another."""
    model: str | None = None
    """The recogniser: a hub name or a folder. Unset, it is chosen to suit the device and language."""
    draft_model: str | None = None
    """The quick recogniser that writes drafts. Unset, it is chosen to suit the model."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where to decode. `auto` takes a GPU if a trial decode works on it."""
    threads: int | None = Field(default=None, ge=1)
    """Cores to decode on. Unset, all that the process may use."""
