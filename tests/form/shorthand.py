"""The cases in tests/form/cases: a sentence, `=>`, and all that it should chart, in shorthand."""

from pathlib import Path

SHORT = {
    "heart_rate": "hr",
    "respiratory_rate": "rr",
    "systolic_bp": "sbp",
    "diastolic_bp": "dbp",
    "temperature": "temp",
    "oxygen_flow": "flow",
    "blood_glucose": "bgl",
}


def cases(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.txt").read_text("utf-8").splitlines()
    pairs = [line.split(" =>") for line in lines if line and not line.startswith("#")]
    return [(text, sorted(_items(expected))) for text, expected in pairs]


def _items(expected):
    for item in filter(None, map(str.strip, expected.split(";"))):
        if item.startswith("bp "):
            systolic, diastolic = item[3:].split("/")
            yield from (f"sbp {systolic}", f"dbp {diastolic}")
        else:
            yield item


def charted(form):
    has_amount = any(one["kind"] in ("oxygen_flow", "fio2") for one in form["observations"])
    items = [
        _observation(one) for one in form["observations"] if not (one["kind"] == "oxygen" and has_amount)
    ]
    items += [_medication(one) for one in form["medications"]]
    items += [f"allergy {one['substance']}" for one in form["allergies"]]
    return sorted(items + ["nka"] * (form["allergy_status"] == "none known"))


def _observation(one):
    if isinstance(one["value"], str):
        return one["value"]
    unit = f" {one['unit']}" if one["unit"] in ("°F", "mg/dL", "lb") else ""
    return f"{SHORT.get(one['kind'], one['kind'])} {one['value']}{unit}"


def _medication(one):
    dose = one["dose"] if one["dose_max"] is None else f"{one['dose']}-{one['dose_max']}"
    rate = one["rate"] and f"@{one['rate']}"
    status = one["status"] != "current" and f"({one['status']})"
    parts = [one["name"], dose, one["unit"], one["route"], rate, one["rate_unit"], one["frequency"]]
    return " ".join(str(part) for part in [*parts, one["prn"] and "PRN", status] if part)
