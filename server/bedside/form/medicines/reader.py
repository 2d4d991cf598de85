"""Reads the medicines of a passage."""

from dataclasses import replace

from bedside.form.facts import Medication, Reason
from bedside.form.medicines import details
from bedside.form.medicines.doses import Dosing, read_dosing
from bedside.form.medicines.leads import find_regions
from bedside.form.medicines.lists import Mention, relate
from bedside.form.medicines.names import UNKNOWN, treatments
from bedside.form.medicines.regions import Region
from bedside.form.medicines.status import Verb, as_an_exception, is_taken_back, read_verb, settle
from bedside.form.medicines.verbs import find_verbs
from bedside.form.words.asides import is_long_ago, may_be_anothers
from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage
from bedside.form.words.quantities import Quantity

_DEEDS = ("gave", "hold", "refuse", "stop", "start", "on")
_MENTION_REACH = 5


def read_medicines(passage: Passage, quantities: list[Quantity]) -> list[Medication]:
    by_place = {quantity.first: quantity for quantity in quantities}
    regions = find_regions(passage, treatments(passage, by_place), by_place)
    mentions = [_read(passage, region, read_dosing(passage, region, by_place)) for region in regions]
    relate(passage, mentions)
    return [found for mention in mentions for found in (mention.medication, *mention.extras)]


def _read(passage: Passage, region: Region, dosing: Dosing) -> Mention:
    # Each further dose takes the words from its own clause onwards.
    cuts = [_cut_before(passage, other) for other in dosing.others]
    own = (
        replace(region, trail=[index for index in region.trail if index < cuts[0]], later=[])
        if cuts
        else region
    )
    mention = _mention(passage, own, dosing)
    medication = mention.medication
    for other, first, stop in zip(dosing.others, cuts, [*cuts[1:], len(passage)], strict=False):
        trail = [index for index in region.trail if first <= index < stop]
        part = Region(region.name, range(region.name.first, region.name.first), trail)
        extra = _mention(passage, part, Dosing(dose=other)).medication
        extra.status, extra.route = extra.status or medication.status, extra.route or medication.route
        extra.status = "planned" if other in dosing.upcoming else extra.status
        mention.extras.append(extra)
    mention.extras += [_superseded(passage, medication, old, "corrected") for old in dosing.corrected]
    mention.extras += [_superseded(passage, medication, old, "earlier") for old in dosing.earlier]
    return mention


def _cut_before(passage: Passage, quantity: Quantity) -> int:
    first = passage.clause(quantity.first)[0]
    joiners = passage.cues("joiner", first, quantity.first)
    return joiners[-1].first if joiners else max(first, quantity.first - 3)


def _superseded(passage: Passage, medication: Medication, old: Quantity, reason: Reason) -> Medication:
    start, end = passage.offsets(old.first, old.stop)
    unit = old.unit or medication.unit
    return Medication(start=start, end=end, drug=medication.drug, dose=old.value, unit=unit, reason=reason)


def _extent(region: Region, dosing: Dosing, *more: Cue) -> tuple[int, int]:
    """The stretch that holds a medicine's name, its amounts and any `more` words."""
    said: list[Cue | Quantity] = [region.name, *dosing.amounts, *more]
    return min(one.first for one in said), max(one.stop for one in said)


def _mention(passage: Passage, region: Region, dosing: Dosing) -> Mention:
    routes, frequencies, prns = (
        details.find_details(passage, region, group) for group in ("route", "frequency", "prn")
    )
    start, end = passage.offsets(*_extent(region, dosing, *routes, *frequencies, *prns))
    medication = Medication(
        start=start,
        end=end,
        drug=passage.drugs[region.name.first],
        route=details.route_code(passage, routes),
        frequency=details.frequency_code(passage, frequencies),
        prn=bool(prns),
    )
    if dose := dosing.dose:
        medication.dose, medication.dose_max, medication.unit = dose.value, dose.up_to, dose.unit
    if rate := dosing.rate:
        medication.rate, medication.rate_unit = rate.value, rate.unit
    verbs = [read_verb(passage, cue, region) for cue in find_verbs(passage, region)]
    medication.reason = _why_not_charted(passage, region, dosing, verbs)
    _set_status(passage, region, medication, verbs)
    _flag(passage, region, dosing, medication)
    return Mention(region, medication, verbs, [])


def _set_status(passage: Passage, region: Region, medication: Medication, verbs: list[Verb]) -> None:
    times = details.find_times(passage, region)
    if all(verb.leads for verb in verbs) and (status := as_an_exception(passage, region)):
        medication.status = status
        return
    if medication.reason == "denied" and passage.says(region.name.first - 1, "no nil") and times:
        # "No warfarin tonight" is about one dose, and "no warfarin" about the drug.
        medication.status = "withheld" if times[0].when.tense == "future" else "not given"
        medication.reason = None
        return
    occasions = [moment.when for moment in times if details.is_one_occasion(passage, moment)]
    is_regular = medication.frequency not in (None, "stat")
    medication.status = settle(verbs, is_regular=is_regular, times=occasions)
    if medication.status == "planned" and any(moment.when.text == "in the morning" for moment in times):
        # It names tomorrow here, and not every day.
        medication.frequency = None if medication.frequency == "mane" else medication.frequency
    if len({verb.status for verb in verbs} & {"given", "not given"}) == 2:
        medication.flag("conflict", "This was said to be both given and not given.")
    if medication.status == "given" and is_taken_back(passage, region):
        medication.flag("conflict", "This may not have been given after all.")
    if not verbs and medication.status == "given":
        medication.flag("unclear", "A time was said, but not that the dose was given.")
    details.place_times(passage, medication, verbs, times)


def _why_not_charted(passage: Passage, region: Region, dosing: Dosing, verbs: list[Verb]) -> Reason | None:
    aside = passage.over("aside", region.name.first)
    # "Was that 10 mg of morphine? No, 5 mg."
    is_put_right = aside and dosing.corrected and dosing.dose and dosing.dose.first >= aside.stop
    if aside and not is_put_right:
        return passage.aside(region.name.first)
    if _is_denied(passage, region, verbs) or _is_only_spoken_of(passage, region, dosing, verbs):
        return "denied"
    return "history" if _is_history(passage, region, dosing, verbs) else None


def _is_denied(passage: Passage, region: Region, verbs: list[Verb]) -> bool:
    first = passage.with_article(region.name.first)
    is_negated = passage.before("negation", first) and all(
        verb.leads and verb.cue.meaning == "on" for verb in verbs
    )
    return bool(is_negated or passage.before("instead", first) or (verbs and verbs[-1].status is None))


def _is_only_spoken_of(passage: Passage, region: Region, dosing: Dosing, verbs: list[Verb]) -> bool:
    """As in "asked about morphine" and "wasted 5 mg of morphine"."""
    first, _ = _extent(region, dosing)
    earliest = max(passage.sentence(first)[0], first - _MENTION_REACH)
    deeds = [
        verb for verb in verbs if verb.cue.meaning in _DEEDS and not passage.over("stock", verb.cue.first)
    ]
    if deeds:
        return False
    is_stock = any(
        not passage.cues("drug", cue.stop, first) for cue in passage.cues("stock", earliest, first)
    )
    return is_stock or (dosing.dose is None and bool(passage.cues("mere_mention", earliest, first)))


def _is_history(passage: Passage, region: Region, dosing: Dosing, verbs: list[Verb]) -> bool:
    name = region.name
    first, stop = _extent(region, dosing)
    if any(passage.says(verb.cue.first, "used previously") and verb.cue.meaning == "stop" for verb in verbs):
        return True
    if passage.says(stop, "previously") and passage.starts_clause(stop + 1):
        return True
    if is_long_ago(passage, first, stop) and not any(verb.cue.meaning in ("start", "stop") for verb in verbs):
        return True
    if any(passage.says(verb.cue.first, "took taken") for verb in verbs):
        return passage.says_within(name.stop, min(passage.sentence(name.first)[1], name.stop + 7), "overdose")
    lead = passage.with_article(name.first)
    return (
        not verbs
        and dosing.dose is None
        and bool(passage.before("history", lead - passage.says(lead - 1, "of")))
    )


def _is_only_a_basis(passage: Passage, region: Region, dose: Quantity) -> bool:
    """As in "half of her 50 mg" and "50 mg has been doubled", but not "doubled to 50 mg"."""
    scalings = passage.cues("scaling", region.lead.start - 2, max([dose.first, *region.trail]) + 1)
    return bool(scalings) and not passage.says(dose.first - 1, "to now")


def _flag(passage: Passage, region: Region, dosing: Dosing, medication: Medication) -> None:
    dose = dosing.dose
    if UNKNOWN in medication.drug.classes:
        medication.flag("unknown medicine", "This name is not in the list of medicines.")
    if any((amount.unit or "/").startswith("/") for amount in dosing.amounts):
        medication.flag("no unit", "No unit was said.")
    if dose and dose.under is not None:
        medication.flag("unclear", f"The strength is {dose.value:g}/{dose.under:g}.")
    if dosing.count and dosing.count.value != 1:
        count = f"{dosing.count.value:g} {dosing.count.unit}"
        medication.flag("unclear", f"It is not certain whether this is the whole dose or each of {count}.")
    if dosing.is_unclear or (dose and (dose.is_guess or passage.says(dose.first - 1, "#"))):
        medication.flag("unclear", "It is not certain that this is the dose that was meant.")
    if dose and _is_only_a_basis(passage, region, dose):
        medication.flag("unclear", "The dose was said as a half or a double of this amount.")
    if dose and passage.says_within(dose.stop, passage.sentence(dose.first)[1], "respectively"):
        medication.flag("unclear", "This dose may be another medicine's.")
    if medication.reason is None and may_be_anothers(
        passage, passage.sentence(region.name.first)[0], region.name.first
    ):
        medication.flag("unclear", "This may be another person's medicine.")
    # "I think" comes before the clause that it doubts, or after it.
    first = region.lead.start - (0 if passage.pause(region.lead.start) else 2)
    _, stop = _extent(region, dosing)
    is_afterthought = passage.over("doubt", stop) and passage.says(stop, "i or")
    if dosing.is_questioned or is_afterthought or passage.cues("doubt", first, stop):
        medication.flag("doubt", "The speaker was not sure of this.")
