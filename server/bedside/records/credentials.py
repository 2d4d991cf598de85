"""Tokens for programs and sessions for browsers. Only a hash of each secret is kept."""

import hashlib
import json
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta

from bedside.errors import BedsideError
from bedside.records.audit import Audit
from bedside.records.database import Database, Row, as_json
from bedside.records.roles import TOKEN_SCOPES, Permission, tidy_name, tidy_wards
from bedside.records.times import timestamp

DEFAULT_SCOPES = (Permission.RECORD, Permission.READ)
_ID_BYTES = 6


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    name: str
    scopes: tuple[Permission, ...]
    wards: tuple[str, ...]
    created: str
    expires: str | None


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    user: str
    signed_in: str
    last_active: str
    locked: bool


class Tokens:
    def __init__(self, database: Database, audit: Audit) -> None:
        self._database = database
        self._audit = audit

    def create(
        self,
        name: str,
        wards: Iterable[str],
        scopes: Collection[Permission] = DEFAULT_SCOPES,
        *,
        by: str,
        lifetime: timedelta | None = None,
    ) -> str:
        """Returns the secret, which cannot be had again."""
        if not set(scopes) <= TOKEN_SCOPES:
            raise BedsideError(f"A token's scopes are among: {', '.join(sorted(TOKEN_SCOPES))}.")
        secret = f"bedside_{secrets.token_urlsafe()}"
        row = {
            "id": secrets.token_hex(_ID_BYTES),
            "digest": _digest(secret),
            "name": tidy_name(name, "token"),
            "scopes": as_json(sorted(set(scopes))),
            "wards": as_json(tidy_wards(wards)),
            "created": timestamp(),
            "expires": timestamp(lifetime) if lifetime else None,
        }
        with self._database.transaction():
            self._database.insert("tokens", row)
            self._audit.add(by, "created token", detail=f"{row['name']} ({row['id']})")
        return secret

    def all(self) -> list[Token]:
        return [_token(row) for row in self._database.rows("SELECT * FROM tokens ORDER BY created")]

    def with_secret(self, secret: str) -> Token | None:
        sql = "SELECT * FROM tokens WHERE digest = ? AND (expires IS NULL OR expires > ?)"
        row = self._database.row(sql, _digest(secret), timestamp())
        return _token(row) if row else None

    def valid_ids(self) -> set[str]:
        sql = "SELECT id FROM tokens WHERE expires IS NULL OR expires > ?"
        return {row["id"] for row in self._database.rows(sql, timestamp())}


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, user: str) -> str:
        """Returns the cookie's secret."""
        secret = secrets.token_urlsafe()
        now = timestamp()
        row = {"id": secrets.token_hex(_ID_BYTES), "digest": _digest(secret), "user": user}
        self._database.insert("sessions", row | {"signed_in": now, "last_active": now})
        return secret

    def with_secret(self, secret: str) -> Session | None:
        row = self._database.row("SELECT * FROM sessions WHERE digest = ?", _digest(secret))
        if row is None:
            return None
        return Session(row["id"], row["user"], row["signed_in"], row["last_active"], bool(row["locked"]))

    def touch(self, session_id: str) -> None:
        self._database.execute("UPDATE sessions SET last_active = ? WHERE id = ?", timestamp(), session_id)

    def lock(self, session_id: str) -> None:
        self._database.execute("UPDATE sessions SET locked = 1 WHERE id = ?", session_id)

    def unlock(self, session_id: str) -> None:
        sql = "UPDATE sessions SET locked = 0, signed_in = ?1, last_active = ?1 WHERE id = ?2"
        self._database.execute(sql, timestamp(), session_id)

    def end(self, session_id: str) -> None:
        self._database.execute("DELETE FROM sessions WHERE id = ?", session_id)

    def end_older_than(self, age: timedelta) -> None:
        self._database.execute("DELETE FROM sessions WHERE signed_in <= ?", timestamp(-age))

    def valid_ids(self) -> set[str]:
        return {row["id"] for row in self._database.rows("SELECT id FROM sessions")}


def _digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _token(row: Row) -> Token:
    scopes = tuple(map(Permission, json.loads(row["scopes"])))
    wards = tuple(json.loads(row["wards"]))
    return Token(row["id"], row["name"], scopes, wards, row["created"], row["expires"])
