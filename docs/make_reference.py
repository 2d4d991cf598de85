"""Writes docs/reference.md from the code: `uv run python docs/make_reference.py`."""

from pathlib import Path

from typer.main import get_command

from bedside.cli import build_app
from bedside.settings import Settings

PAGE = Path(__file__).with_name("reference.md")
OPENING = """# Commands and settings

Written by `docs/make_reference.py`. Results go to standard output and progress to standard error. Bad
input exits with status 2 and one line that names the cause. `--help` explains each option.
"""


def commands(command=None, name="bedside"):
    """Yields (full name, command) for each one that can be run."""
    command = command or get_command(build_app())
    if hasattr(command, "commands"):
        for word, inner in sorted(command.commands.items()):
            yield from commands(inner, f"{name} {word}")
    else:
        yield name, command


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def command_row(name, command):
    arguments = [p.metavar or p.name.upper() for p in command.params if p.param_type_name == "argument"]
    options = [f"`{p.opts[0]}`" for p in command.params if p.param_type_name == "option"]
    summary = (command.help or "").partition("\n\n")[0]
    return f"| `{cell(' '.join([name, *arguments]))}` | {cell(summary)} | {' '.join(options)} |"


def setting_row(name, field):
    default = "" if field.default is None or field.default_factory else f"`{field.default}`"
    return f"| `{name}` | {default} | {cell(field.description or '')} |"


def page():
    lines = [
        OPENING,
        "## Commands\n\n| Command | Does | Options |\n|---|---|---|",
        *(command_row(name, command) for name, command in commands()),
        "\n## Settings\n",
        "A flag overrides `BEDSIDE_NAME` in the environment, which overrides the TOML file: `--config`, or",
        "`bedside.toml` in the data folder.\n\n| Setting | Default | Meaning |\n|---|---|---|",
        *(setting_row(name, field) for name, field in Settings.model_fields.items()),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
