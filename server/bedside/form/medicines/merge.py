"""Makes one entry of a medicine that is spoken of twice."""

from bedside.form.facts import Medication

_FILLED_IN = ("route", "frequency", "rate", "rate_unit")


def merge_mentions(medications: list[Medication]) -> list[Medication]:
    """A later mention adds to an earlier one, unless it gives another dose, route or rate."""
    kept: list[Medication] = []
    charted: dict[tuple[str, ...], list[Medication]] = {}
    for new in medications:
        same_drug = charted.setdefault(new.drug.ingredients, []) if new.reason is None else []
        old = next((old for old in reversed(same_drug) if _agree(old, new)), None)
        if old is None:
            if any(_contradict(other, new) for other in same_drug):
                new.flag("conflict", "Another dose was said for this medicine.")
            kept.append(new)
            same_drug.append(new)
        else:
            _add_to(old, new)
    return kept


def _agree(old: Medication, new: Medication) -> bool:
    pairs = [(getattr(old, name), getattr(new, name)) for name in ("dose", "unit", *_FILLED_IN)]
    # A bolus is not the infusion of the same drug.
    is_other_form = (old.rate is None) != (new.rate is None) and (old.dose is None) != (new.dose is None)
    # Two brands of one ingredient may be a slow and a quick form.
    is_other_brand = (
        old.drug.name != new.drug.name and old.drug.name[0].isupper() and new.drug.name[0].isupper()
    )
    return (
        not is_other_form and not is_other_brand and all(None in pair or pair[0] == pair[1] for pair in pairs)
    )


def _contradict(old: Medication, new: Medication) -> bool:
    """Whether two entries are the same regular order, with different doses."""
    is_same_order = (old.route, old.frequency, old.prn, old.status) == (
        new.route,
        new.frequency,
        new.prn,
        new.status,
    )
    return is_same_order and old.frequency is not None and old.dose != new.dose


def _add_to(old: Medication, new: Medication) -> None:
    if old.dose is None and new.dose is not None:
        # The entry leads to the words that gave its dose.
        old.dose, old.dose_max, old.unit, old.start, old.end = (
            new.dose,
            new.dose_max,
            new.unit,
            new.start,
            new.end,
        )
    for name in _FILLED_IN:
        setattr(old, name, getattr(old, name) or getattr(new, name))
    old.prn |= new.prn
    old.last_given, old.due = new.last_given or old.last_given, new.due or old.due
    is_only_the_next_dose = new.status == "planned" and old.status in ("current", "given")
    is_only_a_reminder = new.status == "current" and old.status == "given"
    if new.status and not is_only_the_next_dose and not is_only_a_reminder:
        old.status = new.status
    for flag in new.flags:
        old.flag(flag.code, flag.message)
