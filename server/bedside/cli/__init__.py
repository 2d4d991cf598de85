"""The `bedside` command. Each public module here adds its commands through `register(app)`."""

import pkgutil
import sys
from importlib import import_module

import typer

from bedside.errors import BedsideError

BAD_INPUT = 2


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Live speech to a checked nursing handover, on the ward's own computer.",
        no_args_is_help=True,
        add_completion=False,
        # Rich tracebacks can show local variables, and those hold patients' words.
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            import_module(f"{__name__}.{module.name}").register(app)
    return app


def main() -> None:
    try:
        build_app()(prog_name="bedside")
    except BedsideError as error:
        print(f"bedside: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
