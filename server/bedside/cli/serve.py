"""`bedside serve`."""

from typing import Annotated

import typer

from bedside.cli._options import ConfigOption, DataOption, ModelOption, load_settings

_EVERY_ADDRESS = "0.0.0.0"


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on. Default: 8000.")] = None,
    tablets: Annotated[
        bool,
        typer.Option("--tablets", help="Serve the ward's network over HTTPS, with a certificate made here."),
    ] = False,
    data: DataOption = None,
    model: ModelOption = None,
    config: ConfigOption = None,
) -> None:
    """Run the server, and print its address once it can transcribe."""
    settings = load_settings(config, host=host, port=port, data=data, model=model)
    if tablets and "host" not in settings.model_fields_set:
        settings = settings.model_copy(update={"host": _EVERY_ADDRESS})

    from bedside.web import server

    server.serve(settings, tablets=tablets)
