"""The options that commands share, and the settings that follow from them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bedside.settings import Settings

DataOption = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The folder for handovers and the ward's own files."),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="A TOML file of settings. Default: DIR/bedside.toml."),
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME_OR_FOLDER", help="The recogniser: a hub name or a folder."),
]
LocaleOption = Annotated[
    str | None,
    typer.Option("--locale", metavar="CODE", help="The ward's spelling and brands: en-AU, en-GB or en-US."),
]


def load_settings(config: Path | None = None, **flags: object) -> "Settings":
    """The settings for a command, given its flags by name. A flag that is None was not given."""
    from bedside.settings import Settings

    return Settings.load(config, **flags)
