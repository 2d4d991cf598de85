"""`bedside user`: accounts, from the server's own console."""

import sys
from typing import Annotated

import typer

from bedside.cli._listing import JsonOption, WardsOption, print_rows
from bedside.cli._options import ConfigOption, DataOption, load_settings
from bedside.records.roles import Role

group = typer.Typer(help="Add, list and change people's accounts.", no_args_is_help=True)
NameArgument = Annotated[str, typer.Argument(help="The name that they sign in with.")]


def register(app: typer.Typer) -> None:
    app.add_typer(group, name="user")


@group.command()
def add(
    name: NameArgument,
    role: Annotated[Role, typer.Option(help="What they may do.")] = Role.NURSE,
    wards: WardsOption = None,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from bedside.records.audit import console_actor
    from bedside.records.store import Records

    settings = load_settings(config, data=data)
    password_hash = _ask_for_password()
    with Records.open(settings) as records:
        wards = wards or [settings.ward]
        user = records.users.create(name, role, wards, by=console_actor(), password_hash=password_hash)
    print_rows([user], as_json=False)


@group.command("list")
def list_users(as_json: JsonOption = False, data: DataOption = None, config: ConfigOption = None) -> None:
    """List the accounts."""
    from bedside.records.store import Records

    with Records.open(load_settings(config, data=data), create=False) as records:
        print_rows(records.users.all(), as_json=as_json)


@group.command()
def change(
    name: NameArgument,
    role: Annotated[Role | None, typer.Option(help="A new role.")] = None,
    wards: Annotated[
        list[str] | None, typer.Option("--ward", help="Their wards from now on; repeat it.")
    ] = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for a new password.")] = False,
    disabled: Annotated[
        bool | None, typer.Option("--disable/--enable", help="Shut them out, or let them in.")
    ] = None,
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Change an account, and end its sessions."""
    from bedside.records.audit import console_actor
    from bedside.records.store import Records

    with Records.open(load_settings(config, data=data), create=False) as records:
        user = records.users.change(
            records.users.get(name).name,
            by=console_actor(),
            role=role,
            wards=wards or None,
            disabled=disabled,
            password_hash=_ask_for_password() if password else None,
        )
    print_rows([user], as_json=False)


def _ask_for_password() -> str:
    """Returns its hash."""
    from bedside.records.users import hash_password

    if sys.stdin.isatty():
        return hash_password(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return hash_password(sys.stdin.readline().rstrip("\r\n"))
