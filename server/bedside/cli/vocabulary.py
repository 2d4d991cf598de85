"""`bedside vocabulary`: the ward's own words, formulary, doctors and patient list."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bedside.cli._options import ConfigOption, DataOption, load_settings
from bedside.cli._terminology import import_vocabulary
from bedside.errors import BedsideError

if TYPE_CHECKING:
    from bedside.language.ward_words import WardWords

KindOption = Annotated[
    Literal["word", "drug", "doctor", "patient"] | None, typer.Option(help="What sort of entry.")
]
BedOption = Annotated[str, typer.Option(help="A patient's bed.", show_default=False)]
Terms = Annotated[list[str] | None, typer.Argument(help="Words or names. Quote one that has spaces.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="The ward's own words, formulary, doctors and patient list.", no_args_is_help=True
    )
    group.command()(add)
    group.command("list")(list_entries)
    group.command()(remove)
    group.command("import")(import_vocabulary)
    app.add_typer(group, name="vocabulary")


def add(
    terms: Terms = None,
    file: Annotated[
        Path | None, typer.Option(help="A text or CSV file of entries, or - for standard input.")
    ] = None,
    kind: KindOption = None,
    bed: BedOption = "",
    ingredient: Annotated[str, typer.Option(help="What a drug contains.", show_default=False)] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop the other entries of the same kind.")
    ] = False,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Add entries. A running server uses them at once."""
    from bedside.files import read_text
    from bedside.language.ward_words import make_entry, parse_entries

    entries = parse_entries(read_text(file), kind=kind, name=str(file)) if file else []
    for term in terms or ():
        if term == "-" or Path(term).suffix.lower() in (".txt", ".csv", ".tsv"):
            entries += parse_entries(read_text(Path(term)), kind=kind, name=term)
        else:
            implied = "patient" if bed else "drug" if ingredient else "word"
            entries.append(make_entry(term, kind or implied, bed, ingredient))
    if not entries:
        raise BedsideError("There is nothing to add. Give words, or a file that holds some.")
    added = _ward(config, data).add(entries, replace=replace)
    typer.echo(f"Added {added} of {len(entries)}.")


def list_entries(
    kind: KindOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line an entry.")] = False,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """List the ward's entries."""
    for entry in _ward(config, data).entries():
        if kind in (None, entry.kind):
            note = (
                f"  (bed {entry.bed})" if entry.bed else f"  ({entry.ingredient})" if entry.ingredient else ""
            )
            typer.echo(json.dumps(asdict(entry)) if as_json else f"{entry.kind:<8} {entry.term}{note}")


def remove(
    terms: Terms = None,
    kind: KindOption = None,
    bed: BedOption = "",
    everything: Annotated[bool, typer.Option("--all", help="Every entry, or every one of --kind.")] = False,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Remove entries by name, or a bed's patient."""
    if not (terms or bed or everything):
        raise BedsideError("Name what to remove, or give --bed or --all.")
    removed = _ward(config, data).remove(terms or None, kind=kind, bed=bed)
    if not (removed or everything):
        raise BedsideError("No entry matches. `bedside vocabulary list` shows them.")
    typer.echo(f"Removed {removed}.")


def _ward(config: Path | None, data: Path | None) -> "WardWords":
    from bedside.language.ward_words import WardWords

    return WardWords(load_settings(config, data=data).data)
