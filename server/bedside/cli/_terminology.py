"""`bedside vocabulary import`: a UMLS release or an ontology, into the ward's data folder."""

from pathlib import Path
from typing import Annotated

import typer

from bedside.cli._options import ConfigOption, DataOption, load_settings


def import_vocabulary(
    path: Annotated[
        Path, typer.Argument(help="A UMLS release's META folder, an .obo file or an SSSOM .tsv file.")
    ],
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Import a UMLS release or an ontology, to link more terms. A server uses it from its next start."""
    from rich.console import Console
    from rich.progress import Progress

    from bedside.language.concepts.releases import find_release
    from bedside.language.concepts.terminology import FOLDER_NAME, store

    settings = load_settings(config, data=data)
    release = find_release(path)
    destination = settings.data / FOLDER_NAME / f"{release.name}.sqlite"
    console = Console(stderr=True)
    size_bytes = max(release.size_bytes, 1)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Importing {release.name}", total=size_bytes)
        read_bytes = 0

        def advance(more_bytes: int) -> None:
            nonlocal read_bytes
            earlier_tenths = 10 * read_bytes // size_bytes
            read_bytes += more_bytes
            bar.update(task, completed=read_bytes)
            # A log gets lines where a terminal gets the bar.
            if not console.is_terminal and earlier_tenths < 10 * read_bytes // size_bytes < 10:
                typer.echo(f"Importing {release.name}: {read_bytes / size_bytes:.0%}", err=True)

        count = store(release.records(advance), destination)
    typer.echo(f"Imported {count:,} terms into {destination}.")
