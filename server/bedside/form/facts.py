"""The typed values of a handover. Offsets are into the text that was read."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from bedside.language.drugs import Drug

Reason = Literal[
    "corrected", "earlier", "impossible", "question", "other person", "denied", "history", "not measured"
]
Status = Literal["current", "given", "not given", "withheld", "refused", "ceased", "planned"]
Tense = Literal["past", "now", "today", "future", "clock"]


@dataclass(frozen=True, slots=True)
class Flag:
    """Why a nurse should confirm a value."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class When:
    """A time as it is shown. `clock` is set if a time of day was said."""

    text: str
    tense: Tense
    clock: str | None = None


@dataclass(kw_only=True)
class Fact:
    """`reason` says why a fact is not charted. The form shows it all the same."""

    list_name: ClassVar[str]

    start: int
    end: int
    reason: Reason | None = None
    flags: tuple[Flag, ...] = ()

    def flag(self, code: str, message: str) -> None:
        if Flag(code, message) not in self.flags:
            self.flags = (*self.flags, Flag(code, message))


@dataclass(kw_only=True)
class Observation(Fact):
    list_name = "observations"

    kind: str
    value: float | str
    unit: str | None = None
    value_max: float | None = None
    time: When | None = None
    detail: str | None = None
    # Said as something that was so or happens at times, so a reading said before it can be the later one.
    is_past: bool = False


@dataclass(kw_only=True)
class Target(Fact):
    list_name = "targets"

    kind: str
    low: float | None
    high: float | None
    unit: str | None


@dataclass(kw_only=True)
class StatedScore(Fact):
    list_name = "stated_scores"

    chart: str
    value: float


@dataclass(kw_only=True)
class Medication(Fact):
    list_name = "medications"

    drug: Drug
    dose: float | None = None
    dose_max: float | None = None
    unit: str | None = None
    route: str | None = None
    frequency: str | None = None
    prn: bool = False
    rate: float | None = None
    rate_unit: str | None = None
    last_given: When | None = None
    due: When | None = None
    # None until a word says what was done. Such a medicine is charted as current.
    status: Status | None = None


@dataclass(kw_only=True)
class Allergy(Fact):
    list_name = "allergies"

    substance: str
    drug: Drug | None = None
    reaction: str | None = None


@dataclass(kw_only=True)
class Task(Fact):
    list_name = "tasks"

    what: str
    due: When | None = None


@dataclass(kw_only=True)
class Appointment(Task):
    list_name = "appointments"


@dataclass(kw_only=True)
class Line(Fact):
    list_name = "lines"

    kind: str
    site: str | None
    status: str


@dataclass(kw_only=True)
class Risk(Fact):
    list_name = "risks"

    kind: str


@dataclass(kw_only=True)
class Finding(Fact):
    list_name = "findings"

    what: str
    status: str


@dataclass(kw_only=True)
class Resuscitation(Fact):
    list_name = "resuscitation"

    status: str


@dataclass(kw_only=True)
class Circumstance(Fact):
    """Something said that changes how other facts are read, and is not listed itself."""

    list_name = "circumstances"

    kind: Literal["no known allergies", "pregnant", "child", "spo2 scale 1", "spo2 scale 2"]
