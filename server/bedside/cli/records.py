"""`bedside backup`, `restore`, `encrypt`, `erase` and `audit`: looking after a data folder."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bedside.cli._listing import JsonOption, print_rows
from bedside.cli._options import ConfigOption, DataOption, load_settings


def register(app: typer.Typer) -> None:
    for command in (backup, restore, encrypt, erase, audit):
        app.command()(command)


def backup(
    folder: Annotated[Path, typer.Argument(help="A new folder to hold the backup.")],
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Copy text, audio, accounts and the ward's files. The server may go on running."""
    from bedside.records.audit import console_actor
    from bedside.records.backup import back_up

    count = back_up(load_settings(config, data=data), folder, by=console_actor())
    print(f"Backed up to {folder}. Handovers: {count}.")


def restore(
    folder: Annotated[Path, typer.Argument(help="A backup.")],
    erasures: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="An erasure log to obey, if it has been moved.")
    ] = None,
    key_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The key of an encrypted backup.")
    ] = None,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Make a new data folder from a backup. What has been erased since stays erased."""
    from bedside.records import backup
    from bedside.records.audit import console_actor

    settings = load_settings(config, data=data, key_file=key_file)
    restored = backup.restore(settings, folder, by=console_actor(), logs=erasures or ())
    print(f"Restored to {settings.data}. Handovers: {restored.handovers}; left out: {restored.erased_since}.")
    if restored.missing_log:
        print(
            f"bedside: {restored.missing_log} is gone, so what was erased after the newest backup is back."
            " If you have a copy of that file, restore again with --erasures.",
            file=sys.stderr,
        )


def encrypt(
    key_file: Annotated[Path, typer.Argument(help="The key, outside the data folder. It is made if absent.")],
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Encrypt the text and audio in a data folder, or change its key. Stop the server first."""
    from bedside.records import store
    from bedside.records.audit import console_actor
    from bedside.settings import CONFIG_NAME

    settings = load_settings(config, data=data)
    store.encrypt(settings, key_file, by=console_actor())
    print(
        "Encrypted. Keep a copy of the key: nothing can be read without it.\n"
        f"Put this in {config or settings.data / CONFIG_NAME}:"
    )
    print(f"key_file = '{key_file.resolve()}'")


def erase(
    ids: Annotated[list[str], typer.Argument(help="The handovers' ids.")],
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Erase handovers for good: text, form and audio. Their audit lines stay."""
    from bedside.records.audit import console_actor
    from bedside.records.store import Records

    with Records.open(load_settings(config, data=data), create=False) as records:
        handovers = [records.handovers.get(handover_id) for handover_id in dict.fromkeys(ids)]
        records.eraser.erase(handovers, by=console_actor())
        records.eraser.scrub()
    for handover in handovers:
        print(f"Erased {handover.id}.")


def audit(
    handover: Annotated[
        str | None, typer.Option(metavar="ID", help="Only the lines about this handover.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many of the newest lines.")] = 100,
    as_json: JsonOption = False,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Print who recorded, read, heard, edited, exported or erased what."""
    from bedside.records.store import Records

    with Records.open(load_settings(config, data=data), create=False) as records:
        print_rows(records.audit.newest(limit=limit, handover=handover)[::-1], as_json=as_json)
