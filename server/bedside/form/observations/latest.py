"""Keeps the latest observation of each kind on the chart, and marks the others as earlier."""

from bedside.form.facts import Observation

_MINUTES_A_SHIFT = 8 * 60
# Readings in these positions are taken to be compared, so none replaces another.
_COMPARED = {"systolic_bp", "diastolic_bp", "heart_rate", "pain"}


def keep_latest(observations: list[Observation]) -> None:
    latest: dict[tuple[str, str | None], Observation] = {}
    for observation in observations:
        if observation.reason is not None:
            continue
        position = observation.detail if observation.kind in _COMPARED else None
        rivals = [
            key
            for key in latest
            if key[0] == observation.kind and (None in (key[1], position) or key[1] == position)
        ]
        if position in ("standing", "on movement"):
            rivals = [key for key in rivals if key[1] == position]
        if any(_is_earlier(observation, latest[key]) for key in rivals):
            observation.reason = "earlier"
            continue
        for key in rivals:
            old = latest.pop(key)
            old.reason = "earlier"
            observation.detail = observation.detail or (
                old.detail if old.value == observation.value else None
            )
        latest[observation.kind, position] = observation
    _drop_stale_partners(list(latest.values()))


def _is_earlier(said_later: Observation, other: Observation) -> bool:
    if said_later.kind not in _COMPARED and said_later.detail == "on movement":
        return other.detail != "on movement"
    if said_later.is_past != other.is_past:
        return said_later.is_past
    if not (said_later.time and other.time and said_later.time.clock):
        return False
    if other.time.tense == "now" and other.time.text in ("now", "currently", "latest"):
        return True
    if (
        other.time.clock is None
        or not _is_24_hour(other.time.clock)
        or not _is_24_hour(said_later.time.clock)
    ):
        return False
    return 0 < _minutes(other.time.clock) - _minutes(said_later.time.clock) <= _MINUTES_A_SHIFT


def _is_24_hour(clock: str) -> bool:
    """An hour of one figure is how "at 6" is written, with no word on morning or evening."""
    return clock.index(":") == 2


def _minutes(clock: str) -> int:
    hour, minute = clock.split(":")
    return 60 * int(hour) + int(minute)


def _drop_stale_partners(latest: list[Observation]) -> None:
    """A flow ends when the patient is on air, and a diastolic pressure goes with its systolic."""
    on_air = any(fact.kind == "oxygen" and fact.value == "air" for fact in latest)
    systolics = [fact for fact in latest if fact.kind == "systolic_bp"]
    for fact in latest:
        if on_air and fact.kind in ("oxygen_flow", "fio2") and fact.value not in (0, 21):
            fact.reason = "earlier"
        if fact.kind == "diastolic_bp" and systolics and all(one.start > fact.end for one in systolics):
            fact.reason = "earlier"
