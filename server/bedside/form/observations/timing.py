"""When, and in what position, each reading was taken."""

from dataclasses import replace

from bedside.form.facts import When
from bedside.form.observations.readings import BETWEEN
from bedside.form.observations.standing import LEAD_WORDS, Setting
from bedside.form.words.passage import Passage
from bedside.form.words.times import Moment, moments

_HAS_NO_POSITION = ("temperature", "blood_glucose", "weight", "gcs", "oxygen_flow", "fio2")


class Timing:
    """Takes the readings in order. A word serves one reading, unless it leads a whole set."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self._used: set[int] = set()
        self._time_of_set: When | None = None

    def position(self, setting: Setting) -> str | None:
        """Lying or standing for a pressure or pulse, and rest or movement for pain."""
        passage, quantity = self.passage, setting.reading.quantity
        if setting.reading.kind in _HAS_NO_POSITION:
            return None
        before = [
            cue
            for cue in passage.cues("position", setting.first, quantity.first)
            if cue.first not in self._used
        ]
        after = passage.cues("position", quantity.stop, min(setting.stop + 1, quantity.stop + 2))
        cues = before or [cue for cue in after if not passage.pause(cue.first)]
        self._used.update(cue.first for cue in cues[:1])
        return cues[0].meaning if cues else None

    def time(self, setting: Setting) -> When | None:
        """The time said before the value, or else after it, or else for the whole set."""
        reading, before = setting.reading, setting.before
        gap_first = before.quantity.stop if before else 0
        starts_afresh = reading.follows or self.passage.strangers(gap_first, reading.own_first, BETWEEN)
        if starts_afresh and not reading.corrects:
            self._time_of_set = None
        leading = self._leading(setting, gap_first)
        # "Her last BGL was 7 at 6 am" is better known by its hour.
        if leading and leading.text not in ("last", "latest"):
            return leading
        return self._trailing(setting) or leading or self._time_of_set

    def _leading(self, setting: Setting, gap_first: int) -> When | None:
        reading = setting.reading
        said = moments(self.passage, max(gap_first, reading.own_first - LEAD_WORDS), reading.quantity.first)
        said = [one for one in said if one.first not in self._used and self._leads_to(one, reading.own_first)]
        if not said:
            return None
        moment = next((one for one in said if one.when.clock), said[-1])
        is_past = any(one.when.tense == "past" for one in said)
        when = replace(moment.when, tense="past") if is_past else moment.when
        if moment.first < reading.own_first:
            self._time_of_set = when
        return when

    def _leads_to(self, moment: Moment, first: int) -> bool:
        passage = self.passage
        if moment.when.tense == "future":
            return False
        if moment.first >= first:
            return True
        is_of_a_set = passage.cues("observations", moment.first - 4, first)
        is_near = is_of_a_set or not passage.sentences_between(moment.first, first)
        has_own_subject = passage.strangers(passage.clause(moment.first)[0], moment.first, BETWEEN)
        ends_a_clause = passage.pause(moment.stop) and has_own_subject
        return bool(is_near) and not ends_a_clause and not passage.strangers(moment.stop, first, BETWEEN)

    def _trailing(self, setting: Setting) -> When | None:
        passage, stop = self.passage, setting.reading.quantity.stop
        for moment in moments(passage, stop, min(setting.stop, passage.clause(stop - 1)[1])):
            if not passage.strangers(stop, moment.first, BETWEEN) and not self._opens_next(moment):
                self._used.add(moment.first)
                return moment.when if moment.when.tense != "future" else None
        return None

    def _opens_next(self, moment: Moment) -> bool:
        """In "38.5 now 37.2" the time is the second value's, and in "88 now it was 120" the first one's."""
        passage, stop = self.passage, moment.stop
        if (
            passage.pause(stop)
            or passage.says(stop, "and but")
            or not passage.cues("quantity", stop, stop + 4)
        ):
            return False
        looks_back = passage.says_within(stop, stop + 2, "was were from")
        is_repeat = moment.when.text.startswith(("re", "last", "latest"))
        return is_repeat or looks_back != (moment.when.tense == "now")


def is_past(setting: Setting, time: When | None) -> bool:
    """Whether a reading is said as something that was so, or that happens at times."""
    passage, reading, number = setting.passage, setting.reading, setting.reading.quantity.first
    if time and time.tense in ("past", "now"):
        return time.tense == "past"
    if passage.says(number - 1, "from") or passage.cues("at_times", setting.first, number):
        return True
    earlier = reading.follows
    if earlier is None or reading.corrects or time is not None:
        return False
    # "Pulse is 88, it was 120"
    was_present = passage.says_within(earlier.first, earlier.quantity.first, "is are 's now currently")
    return was_present and passage.says(number - 1, "was were been")
