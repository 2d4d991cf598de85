"""Who did what. Lines are only ever added, and hold no words of a handover."""

import getpass
from dataclasses import dataclass

from bedside.records.database import Database
from bedside.records.times import timestamp

LAST_LINE = 2**63 - 1


@dataclass(frozen=True, slots=True)
class AuditLine:
    number: int
    at: str
    actor: str
    action: str
    handover: str | None
    detail: str | None


def console_actor() -> str:
    """How the trail names whoever is running a command."""
    return f"console:{getpass.getuser()}"


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        actor: str,
        action: str,
        handover: str | None = None,
        detail: str | None = None,
        *,
        at: str | None = None,
    ) -> None:
        sql = "INSERT INTO audit (at, actor, action, handover, detail) VALUES (?, ?, ?, ?, ?)"
        self._database.execute(sql, at or timestamp(), actor, action, handover, detail)

    def newest(self, *, limit: int, before: int = LAST_LINE, handover: str | None = None) -> list[AuditLine]:
        about, parameters = ("AND handover = ?", [handover]) if handover else ("", [])
        sql = f"SELECT * FROM audit WHERE number < ? {about} ORDER BY number DESC LIMIT ?"
        return [AuditLine(**row) for row in self._database.rows(sql, before, *parameters, limit)]
