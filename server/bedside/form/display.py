"""Each fact as JSON, with one line for people."""

import re
from typing import Any

from bedside.form import facts
from bedside.form.observations.signs import Sign
from bedside.language.units import written_unit
from bedside.settings import Locale

Json = dict[str, Any]

_TITLES = {
    "oxygen": "Breathing",
    "consciousness": "Consciousness",
    "news2": "NEWS2",
    "mews": "MEWS",
    "early_warning": "Early-warning score",
}
_STATES = {"air": "room air", "voice": "responds to voice", "pain": "responds to pain"}
# Codes that are easily misread are written out.
_ROUTES = {
    "SC": "subcut",
    "SL": "subling",
    "NEB": "nebulised",
    "INH": "inhaled",
    "TOP": "topical",
    "TD": "patch",
}
_AMERICAN_FREQUENCIES = {"BD": "BID", "TDS": "TID", "mane": "every morning", "nocte": "at bedtime"}


def number(value: float | None) -> int | float | None:
    """A whole number is written without a point, since 5.0 can be misread as 50."""
    return int(value) if value is not None and float(value).is_integer() else value


class Writer:
    def __init__(self, signs: dict[str, Sign], locale: Locale) -> None:
        self.titles = {kind: sign.title for kind, sign in signs.items()} | _TITLES
        self.locale = locale

    def write(self, fact: facts.Fact) -> Json:
        fields, display = self._fields(fact)
        flags = [{"code": flag.code, "message": flag.message} for flag in fact.flags]
        aside = {} if fact.reason is None else {"list": fact.list_name, "reason": fact.reason}
        return {**aside, **fields, "start": fact.start, "end": fact.end, "display": display, "flags": flags}

    def _fields(self, fact: facts.Fact) -> tuple[Json, str]:
        match fact:
            case facts.Observation():
                return self._observation(fact)
            case facts.Medication():
                return self._medication(fact)
            case facts.Target():
                return self._target(fact)
            case facts.StatedScore(chart=chart, value=value):
                return {
                    "chart": chart,
                    "value": number(value),
                }, f"{self.titles[chart]} {number(value)}, as stated"
            case facts.Allergy(substance=substance, reaction=reaction):
                return {"substance": substance, "reaction": reaction}, _joined(substance, reaction)
            case facts.Task(what=what, due=due):
                return {"what": what, "due": _text(due)}, what
            case facts.Line(kind=kind, site=site, status=status):
                return {"kind": kind, "site": site, "status": status}, _joined(kind, site, status)
            case facts.Risk(kind=kind):
                return {"kind": kind}, kind
            case facts.Finding(what=what, status=status):
                return {"what": what, "status": status}, what if status == "present" else f"{what} ({status})"
            case facts.Resuscitation(status=status):
                return {"status": status}, status
        raise TypeError(f"{type(fact).__name__} is not shown on the form")

    def _amount(self, value: float, highest: float | None, unit: str | None) -> str:
        figures = f"{number(value)}" if highest is None else f"{number(value)} to {number(highest)}"
        if unit is None:
            return figures
        amount, *per = unit.split("/")
        written = "/".join([written_unit(amount, self.locale, plural=(highest or value) != 1), *per])
        if value == 1 and highest is None and amount not in ("units", "mcg"):
            written = written.removesuffix("s")
        return figures + ("" if unit[0] in "/%" else " ") + written

    def _observation(self, fact: facts.Observation) -> tuple[Json, str]:
        if isinstance(fact.value, str):
            value: str | float | None = fact.value
            shown = _STATES.get(fact.value, fact.value)
        else:
            value, shown = number(fact.value), self._amount(fact.value, fact.value_max, fact.unit)
        fields = {
            "kind": fact.kind,
            "value": value,
            "unit": fact.unit,
            "time": _text(fact.time),
            "detail": fact.detail,
        }
        if fact.value_max is not None:
            fields["value_max"] = number(fact.value_max)
        return fields, _joined(f"{self.titles[fact.kind]} {shown}", fact.detail, _text(fact.time))

    def _target(self, fact: facts.Target) -> tuple[Json, str]:
        if fact.low is not None and fact.high is not None:
            bounds = self._amount(fact.low, None if fact.high == fact.low else fact.high, fact.unit)
        elif fact.low is not None:
            bounds = f"above {self._amount(fact.low, None, fact.unit)}"
        else:
            bounds = f"below {self._amount(fact.high or 0, None, fact.unit)}"
        fields = {"kind": fact.kind, "low": number(fact.low), "high": number(fact.high), "unit": fact.unit}
        return fields, f"{self.titles[fact.kind]} {bounds}"

    def _medication(self, fact: facts.Medication) -> tuple[Json, str]:
        status = fact.status or "current"
        fields = {
            "name": fact.drug.name.lower(),
            "ingredients": list(fact.drug.ingredients),
            "dose": number(fact.dose),
            "dose_max": number(fact.dose_max),
            "unit": fact.unit,
            "route": fact.route,
            "frequency": fact.frequency,
            "prn": fact.prn,
            "rate": number(fact.rate),
            "rate_unit": fact.rate_unit,
            "last_given": _text(fact.last_given),
            "due": _text(fact.due),
            "status": status,
        }
        frequency = fact.frequency
        if hours := re.fullmatch(r"q(.+)h", frequency or ""):
            frequency = "hourly" if hours[1] == "1" else f"every {hours[1].replace('-', ' to ')} hours"
        if self.locale == "en-US" and frequency:
            frequency = _AMERICAN_FREQUENCIES.get(frequency, frequency)
        order = [
            fact.drug.name,
            None if fact.dose is None else self._amount(fact.dose, fact.dose_max, fact.unit),
            _ROUTES.get(fact.route or "", fact.route),
            None if fact.rate is None else f"at {self._amount(fact.rate, None, fact.rate_unit)}",
            frequency,
            "PRN" if fact.prn else None,
        ]
        is_implied = status == "current" or (status, True) in (
            ("given", bool(fact.last_given)),
            ("planned", bool(fact.due)),
        )
        return fields, _joined(
            " ".join(filter(None, order)),
            None if is_implied or fact.reason else status,
            f"last given {fact.last_given.text}" if fact.last_given else None,
            f"due {fact.due.text}" if fact.due else None,
        )


def _text(when: facts.When | None) -> str | None:
    return when.text if when else None


def _joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
