"""People's accounts, their passwords, and their emergency access to other wards."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from bedside.errors import BedsideError
from bedside.records.audit import Audit
from bedside.records.database import Database, Row, as_json
from bedside.records.refusal import Refusal
from bedside.records.roles import Role, one_spelling, tidy_name, tidy_wards
from bedside.records.times import timestamp

MIN_PASSWORD_LENGTH = 10
MAX_PASSWORD_LENGTH = 1000
EMERGENCY_ACCESS = timedelta(hours=1)

_hasher = PasswordHasher()
# A hash takes 64 MiB, so they are made one at a time.
_hashing = threading.Lock()


@dataclass(frozen=True, slots=True)
class User:
    name: str
    role: Role
    wards: tuple[str, ...]
    disabled: bool
    sign_on: bool  # known through the hospital's provider, with no password here


def hash_password(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise BedsideError(f"A password needs {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters.")
    with _hashing:
        return _hasher.hash(password)


class Users:
    def __init__(self, database: Database, audit: Audit) -> None:
        self._database = database
        self._audit = audit

    def all(self) -> list[User]:
        return [_user(row) for row in self._database.rows("SELECT * FROM users ORDER BY name")]

    def exist(self) -> bool:
        return self._database.row("SELECT 1 FROM users LIMIT 1") is not None

    def get(self, name: str) -> User:
        if row := self._row(name):
            return _user(row)
        raise Refusal("not_found", "There is no such user.")

    def create(
        self,
        name: str,
        role: Role,
        wards: Iterable[str],
        *,
        by: str,
        password_hash: str | None = None,
        identity: str | None = None,
    ) -> User:
        user = User(tidy_name(name, "user"), role, tidy_wards(wards), False, identity is not None)
        with self._database.transaction():
            if self._row(user.name):
                raise Refusal("conflict", f"There is already a user called {user.name}.")
            row = {"name": user.name, "role": role.value, "wards": as_json(user.wards)}
            self._database.insert("users", row | {"password_hash": password_hash, "identity": identity})
            self._audit.add(by, "created user", detail=_describe(user))
        return user

    def change(
        self,
        name: str,
        *,
        by: str,
        role: Role | None = None,
        wards: Iterable[str] | None = None,
        disabled: bool | None = None,
        password_hash: str | None = None,
        keep_session: str | None = None,
    ) -> User:
        """Ends the user's sessions, so that no open socket keeps rights that have been taken away."""
        with self._database.transaction():
            old = self.get(name)
            if password_hash and old.sign_on:
                raise BedsideError(f"{old.name} uses hospital sign-on, and has no password here.")
            user = replace(
                old,
                role=role or old.role,
                wards=old.wards if wards is None else tidy_wards(wards),
                disabled=old.disabled if disabled is None else disabled,
            )
            self._database.execute(
                "UPDATE users SET role = ?, wards = ?, disabled = ?,"
                " password_hash = coalesce(?, password_hash) WHERE name = ?",
                *(user.role.value, as_json(user.wards), user.disabled, password_hash, user.name),
            )
            self._database.execute(
                "DELETE FROM sessions WHERE user = ? AND id IS NOT ?", user.name, keep_session
            )
            action = "changed password" if password_hash else "changed user"
            self._audit.add(by, action, detail=_describe(user))
        return user

    def with_password(self, name: str, password: str) -> User | None:
        """Takes as long for an unknown name as for a wrong password."""
        row = self._row(name)
        with _hashing:
            if row is None or row["password_hash"] is None:
                _hasher.hash(password)
                return None
            try:
                _hasher.verify(row["password_hash"], password)
            except VerificationError:
                return None
        return None if row["disabled"] else _user(row)

    def with_identity(self, identity: str) -> User | None:
        row = self._database.row("SELECT * FROM users WHERE identity = ?", identity)
        return _user(row) if row else None

    def grant_emergency_access(self, name: str, ward: str, reason: str) -> str:
        """Returns when it ends."""
        until = timestamp(EMERGENCY_ACCESS)
        with self._database.transaction():
            self._database.insert(
                "emergency_access", {"user": name, "ward": ward, "until": until}, replace=True
            )
            self._audit.add(name, "took emergency access", detail=f"{ward}: {reason}")
        return until

    def emergency_wards(self, name: str) -> tuple[str, ...]:
        sql = "SELECT ward FROM emergency_access WHERE user = ? AND until > ?"
        return tuple(row["ward"] for row in self._database.rows(sql, name, timestamp()))

    def _row(self, name: str) -> Row | None:
        return self._database.row("SELECT * FROM users WHERE name = ?", one_spelling(name))


def _user(row: Row) -> User:
    wards = tuple(json.loads(row["wards"]))
    return User(row["name"], Role(row["role"]), wards, bool(row["disabled"]), row["identity"] is not None)


def _describe(user: User) -> str:
    return f"{user.name}: {user.role} on {', '.join(user.wards)}" + (", disabled" if user.disabled else "")
