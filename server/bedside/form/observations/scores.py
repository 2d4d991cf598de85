"""Early-warning scores, from the tables in config/form/scores."""

from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from bedside.errors import BedsideError
from bedside.form.facts import Flag, Observation
from bedside.form.observations.signs import Sign
from bedside.form.tables import Table, form_files, read_table
from bedside.settings import Settings

_SAID_IN_WORDS = {"oxygen": "Air or oxygen", "consciousness": "Consciousness"}


class Row(Table):
    up_to: float | None = None
    points: int = Field(ge=0)


def _in_order(rows: list[Row]) -> list[Row]:
    limits = [row.up_to for row in rows[:-1] if row.up_to is not None]
    if (
        not rows
        or rows[-1].up_to is not None
        or limits != sorted(set(limits))
        or len(limits) != len(rows) - 1
    ):
        raise ValueError("each row but the last needs an `up_to` above the one before")
    return rows


Rows = Annotated[list[Row], AfterValidator(_in_order)]


class Band(Table):
    lowest: int = Field(alias="from")
    name: str


class ScaleTwo(Table):
    air: Rows
    oxygen: Rows


class Chart(Table):
    title: str
    youngest_years: float = 0
    in_pregnancy: bool = True
    extreme_points: int
    extreme_band: str | None = None
    bands: list[Band] = Field(min_length=1)
    numbers: dict[str, Rows]
    words: dict[str, dict[str, int]] = Field(default_factory=dict)
    spo2_scale_2: ScaleTwo | None = None

    @model_validator(mode="after")
    def _bands_start_at_zero(self) -> Self:
        lowest = [band.lowest for band in self.bands]
        if lowest[0] != 0 or lowest != sorted(set(lowest)):
            raise ValueError("bands must rise from 0")
        return self


@dataclass(frozen=True, slots=True)
class Patient:
    """What decides whether a chart applies, and which of its scales."""

    age_years: float | None = None
    is_child: bool = False
    is_pregnant: bool = False
    spo2_scale: int = 1


@dataclass(frozen=True, slots=True)
class Part:
    input: str
    points: int
    start: int
    end: int


@dataclass(slots=True)
class Score:
    chart: str
    title: str
    total: int | None = None
    band: str | None = None
    spo2_scale: int | None = None
    parts: list[Part] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    withheld: str | None = None
    flags: list[Flag] = field(default_factory=list)


def load_charts(settings: Settings, signs: dict[str, Sign]) -> dict[str, Chart]:
    """The packaged charts and the ward's, by file name. The ward's replaces one of the same name."""
    charts = {}
    for path in form_files(settings, "scores/[!.]*.toml"):
        chart = charts[path.stem.lower()] = read_table(path, Chart)
        unknown = (chart.numbers.keys() - signs.keys()) | (chart.words.keys() - _SAID_IN_WORDS.keys())
        if unknown:
            raise BedsideError(
                f"{path} scores {min(unknown)}, which is not an observation that Bedside reads."
            )
    return charts


def score(
    name: str, chart: Chart, observations: list[Observation], patient: Patient, signs: dict[str, Sign]
) -> Score:
    """Scores the charted observations. There is a total only if they hold every input, from one set."""
    result = Score(name, chart.title, spo2_scale=patient.spo2_scale if chart.spo2_scale_2 else None)
    result.withheld = _why_withheld(chart, patient)
    if result.withheld:
        return result
    # Of a lying and a standing pressure, the one at rest is scored.
    at_rest_last = sorted(observations, key=lambda fact: fact.detail not in ("standing", "on movement"))
    by_kind = {fact.kind: fact for fact in at_rest_last}
    inputs = [by_kind[kind] for kind in (*chart.numbers, *chart.words) if kind in by_kind]
    one_set = _latest_set(inputs)
    for kind in (*chart.numbers, *chart.words):
        fact = by_kind.get(kind)
        points = _points(chart, fact, by_kind.get("oxygen"), result.spo2_scale) if fact else None
        if fact and points is not None and points >= chart.extreme_points:
            title = signs[kind].title if kind in signs else _SAID_IN_WORDS[kind]
            result.flags.append(Flag("extreme", f"{title} scores {points} on {chart.title}."))
        if fact and points is not None and any(fact is member for member in one_set):
            result.parts.append(Part(kind, points, fact.start, fact.end))
        else:
            result.missing.append(kind)
    if not result.missing:
        result.total = sum(part.points for part in result.parts)
        result.band = _band(chart, result.total, has_extreme=bool(result.flags))
    return result


def _why_withheld(chart: Chart, patient: Patient) -> str | None:
    is_young = patient.is_child if patient.age_years is None else patient.age_years < chart.youngest_years
    if is_young and chart.youngest_years:
        return f"{chart.title} is not for children under {chart.youngest_years:g}."
    if patient.is_pregnant and not chart.in_pregnancy:
        return f"{chart.title} is not for use in pregnancy."
    return None


def _latest_set(inputs: list[Observation]) -> list[Observation]:
    """Leaves out what was measured at another time than the latest of the inputs."""
    if not all(fact.is_past for fact in inputs):
        inputs = [fact for fact in inputs if not fact.is_past]
    timed = [fact for fact in inputs if fact.time and fact.kind not in _SAID_IN_WORDS]
    stamps = {id(fact): _stamp(fact) for fact in timed if _stamp(fact)}
    if not stamps:
        return inputs
    latest = stamps[id(max((fact for fact in timed if id(fact) in stamps), key=lambda fact: fact.start))]
    return [fact for fact in inputs if stamps.get(id(fact), latest) == latest]


def _stamp(fact: Observation) -> str | None:
    """What tells one set from another. "Today" and "her last obs" could be any set."""
    assert fact.time is not None
    if fact.time.clock:
        hour, minute = fact.time.clock.split(":")
        return f"{int(hour) % 12}:{minute}"
    is_vague = fact.time.tense == "today" or fact.time.text in ("last", "latest", "most recent")
    return None if is_vague else "now" if fact.time.tense == "now" else fact.time.text


def _points(
    chart: Chart, fact: Observation, oxygen: Observation | None, spo2_scale: int | None
) -> int | None:
    if isinstance(fact.value, str):
        return chart.words[fact.kind].get(fact.value)
    rows = chart.numbers[fact.kind]
    value = _celsius(fact) if fact.kind == "temperature" else fact.value
    if fact.kind == "spo2" and spo2_scale == 2 and chart.spo2_scale_2:
        rows = chart.spo2_scale_2.oxygen if oxygen and oxygen.value == "oxygen" else chart.spo2_scale_2.air
    return next(row.points for row in rows if row.up_to is None or value <= row.up_to)


def _celsius(fact: Observation) -> float:
    """To one decimal place, as the charts are."""
    degrees = Decimal(str(fact.value))
    if fact.unit == "°F":
        degrees = (degrees - 32) * 5 / 9
    return float(degrees.quantize(Decimal("0.1"), ROUND_HALF_UP))


def _band(chart: Chart, total: int, *, has_extreme: bool) -> str:
    band = [band for band in chart.bands if total >= band.lowest][-1]
    return chart.extreme_band if has_extreme and chart.extreme_band and band is chart.bands[0] else band.name
