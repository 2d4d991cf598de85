"""Handovers: who recorded what, where, and how far it has got."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from bedside.records.database import Database, Row, as_json
from bedside.records.refusal import Refusal, no_such_handover
from bedside.records.times import timestamp

Status = Literal["recording", "transcribing", "draft"]

_AUDIO_KEY_BYTES = 32
_ID_BYTES = 16


@dataclass(frozen=True, slots=True)
class Handover:
    id: str
    created: str
    author: str
    client_key: str | None
    ward: str
    bed: str | None
    patient: str | None
    language: str
    sample_rate: int
    status: Status
    samples: int
    recogniser: dict[str, Any]
    reference: str | None
    audio_key: bytes = field(repr=False)


def key_digest(author: str, client_key: str) -> str:
    return hashlib.sha256(as_json([author, client_key]).encode()).hexdigest()


class Handovers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.transaction = database.transaction

    def create(
        self,
        *,
        author: str,
        ward: str,
        sample_rate: int,
        language: str = "en",
        bed: str | None = None,
        patient: str | None = None,
        client_key: str | None = None,
    ) -> Handover:
        handover_id = secrets.token_hex(_ID_BYTES)
        row = {
            "id": handover_id,
            "created": timestamp(),
            "author": author,
            "client_key": client_key,
            "ward": ward,
            "bed": bed,
            "patient": patient,
            "language": language,
            "sample_rate": sample_rate,
            "audio_key": secrets.token_bytes(_AUDIO_KEY_BYTES),
        }
        self._database.insert("handovers", row)
        return self.get(handover_id)

    def get(self, handover_id: str) -> Handover:
        for handover in self._select("id = ?", handover_id):
            return handover
        raise no_such_handover()

    def with_key(self, author: str, client_key: str) -> Handover | None:
        if self._database.row("SELECT 1 FROM erased WHERE key_digest = ?", key_digest(author, client_key)):
            raise Refusal("not_found", "This handover has been erased.")
        return next(iter(self._select("author = ? AND client_key = ?", author, client_key)), None)

    def all(self) -> list[Handover]:
        return self._select("true ORDER BY number")

    def newest(self, wards: Iterable[str], *, limit: int, before: str | None = None) -> list[Handover]:
        """`before` is a handover's id."""
        conditions = ["ward IN (SELECT value FROM json_each(?))"]
        parameters = [as_json(list(wards))]
        if before:
            conditions.append("number < (SELECT number FROM handovers WHERE id = ?)")
            parameters.append(before)
        return self._select(f"{' AND '.join(conditions)} ORDER BY number DESC LIMIT ?", *parameters, limit)

    def unsettled(self) -> list[Handover]:
        """Those that may hold audio which has not been transcribed."""
        return self._select("NOT settled")

    def unpacked(self) -> list[Handover]:
        return self._select("NOT packed AND status = 'draft'")

    def created_before(self, time: str) -> list[Handover]:
        return self._select("created < ?", time)

    def set_progress(self, handover_id: str, status: Status, samples: int, *, settled: bool) -> None:
        self._update(handover_id, status=status, samples=samples, settled=settled)

    def set_samples(self, handover_id: str, samples: int) -> None:
        self._update(handover_id, samples=samples)

    def set_recogniser(self, handover_id: str, description: Mapping[str, object]) -> None:
        self._update(handover_id, recogniser=as_json(description))

    def set_reference(self, handover_id: str, text: str | None) -> None:
        self._update(handover_id, reference=text)

    def mark_packed(self, handover_id: str) -> None:
        self._update(handover_id, packed=True)

    def _update(self, handover_id: str, **values: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        sql = f"UPDATE handovers SET {assignments} WHERE id = ?"
        if not self._database.execute(sql, *values.values(), handover_id):
            raise no_such_handover()

    def _select(self, condition: str, *parameters: object) -> list[Handover]:
        rows = self._database.rows(f"SELECT * FROM handovers WHERE {condition}", *parameters)
        return [_handover(row) for row in rows]


def _handover(row: Row) -> Handover:
    values = {column.name: row[column.name] for column in fields(Handover)}
    return Handover(**values | {"recogniser": json.loads(row["recogniser"])})
