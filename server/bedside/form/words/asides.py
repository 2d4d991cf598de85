"""Stretches that say nothing of this patient: questions, other people, and what was taken back."""

from collections.abc import Iterator

from bedside.form.words.cues import Cue
from bedside.form.words.passage import Passage

_LONGEST_QUESTION = 14
_LONGEST_RETRACTION = 40
_SUBJECT_REACH = 4
_LONG_AGO_REACH = 8
_TOPICS = ("drug", "sign", "allergen")


def mark_asides(passage: Passage) -> None:
    """Marks each as a cue of the group `aside`, whose meaning is the reason for not charting."""
    for cue in (*_retractions(passage), *_other_people(passage), *_questions(passage)):
        passage.mark("aside", cue)


def is_long_ago(passage: Passage, first: int, stop: int) -> bool:
    """Whether a value belongs to a time before this admission: "he weighed 95 kg a year ago".

    It takes a verb in the past tense, since "a stroke 3 years ago, on aspirin" is about now.
    """
    clause_first, clause_stop = passage.clause(first)
    verbs = passage.cues("past_verb", max(clause_first, first - _LONG_AGO_REACH), stop)
    if not verbs:
        return False
    verb = verbs[-1].first
    earliest = max(passage.sentence(first)[0], verb - _LONG_AGO_REACH)
    for index in (*range(earliest, first), *range(stop, min(clause_stop, stop + _LONG_AGO_REACH))):
        if passage.over("long_ago", index) or _is_a_year(passage, index):
            low, high = (index, first) if index < first else (stop, index)
            has_moved_on = passage.cues("time", low, high) or passage.says_within(low, high, "and but now is")
            # In "a stroke years ago, BP was 120/80" the time ends a clause of its own.
            has_own_clause = index < first and _ends_its_own_clause(passage, index, verb)
            if not has_moved_on and not has_own_clause:
                return True
    return False


def may_be_anothers(passage: Passage, first: int, index: int) -> bool:
    """Whether another person was named since `first`, and nothing shows that the patient is meant again."""
    people = passage.cues("person", first, index)
    if not people or passage.cues("reporting", people[-1].stop, index):
        return False
    person = people[-1]
    pronouns = passage.cues("patient", person.stop, index)
    if not pronouns:
        return not passage.pauses_between(person.first, index)
    return pronouns[-1].meaning == person.meaning or (
        person.meaning == "other" and pronouns[-1].meaning != "either"
    )


def _is_a_year(passage: Passage, index: int) -> bool:
    number = passage.tokens[index].number
    return (
        number is not None
        and passage.says(index - 1, "in")
        and 1930 <= number.value <= 2099
        and not passage.over("quantity", index + 1)
    )


def _ends_its_own_clause(passage: Passage, index: int, verb: int) -> bool:
    first = passage.clause(index)[0]
    has_subject = passage.strangers(
        first, index, ("long_ago", "other_number", "quantity", "clock", "sign_link")
    )
    return index < verb and bool(has_subject) and not passage.says(first, "when")


def _questions(passage: Passage) -> Iterator[Cue]:
    openers = [cue for cue in passage.cues("question") if _opens_question(passage, cue)]
    for opener in openers:
        yield Cue(opener.first, _question_end(passage, opener), "question")
    for stop in range(1, len(passage) + 1):
        if passage.pause(stop) != "?":
            continue
        sentence_start = passage.sentence(stop - 1)[0]
        if any(sentence_start <= opener.first < stop for opener in openers):
            continue
        first = max(_phrase_start(passage, stop - 1), stop - _LONGEST_QUESTION)
        tag = passage.over("question_tag", first)
        if tag and tag.stop == stop and first > sentence_start:
            first = _phrase_start(passage, first - 1)
        if not passage.cues("request", sentence_start, stop) and not _is_answered(passage, first, stop):
            yield Cue(first, stop, "question")


def _is_answered(passage: Passage, first: int, stop: int) -> bool:
    """As in "Metoprolol? No, held". A dose that is asked about stays a question."""
    drug = passage.over("drug", stop - 1)
    if drug is None or passage.with_article(drug.first) > first + passage.says(first, "and"):
        return False
    verb = passage.over("verb", passage.skip(stop, "no nope yes yeah not it that 's was is been i we he she"))
    if verb is None or verb.meaning not in ("hold", "refuse", "stop", "gave"):
        return False
    # "No held" and "no, gave it to bed 5" settle nothing.
    is_denied = passage.says(stop, "no nope") and not passage.says(verb.first - 1, "not")
    if is_denied and (verb.meaning == "gave" or not passage.pause(stop + 1)):
        return False
    return bool(passage.pause(verb.stop)) or passage.says(
        verb.stop, "it at this because for as today tonight"
    )


def _phrase_start(passage: Passage, index: int) -> int:
    while not passage.pause(index):
        index -= 1
    return index


def _opens_question(passage: Passage, cue: Cue) -> bool:
    if cue.meaning == "wondering":
        return True
    stop = passage.sentence(cue.first)[1]
    before = passage.word(cue.first - 1)
    starts_phrase = passage.pause(cue.first) != "" or before in ("or", "sorry", "so", "and", "but", "wait")
    if passage.pause(stop) == "?" and starts_phrase:
        return not passage.over("question_tag", cue.first) or cue.stop < stop
    # Without a question mark, "has her insulin at six" is a statement that lacks its subject.
    if passage.says(cue.stop - 1, "her his the those"):
        asks = passage.says(cue.first, "was were did is")
        return asks and (
            cue.first == 0 or passage.pause(cue.first) in (".", "?") or before in ("or", "sorry")
        )
    if passage.says(cue.first, "what when") and passage.says(cue.first - 1, "'s"):
        return False
    return starts_phrase or not (
        passage.over("statement", cue.first - 1) or passage.over("sign", cue.first - 1)
    )


def _question_end(passage: Passage, opener: Cue) -> int:
    """A question with no mark ends at its answer, or where a new clause begins."""
    stop = passage.sentence(opener.first)[1]
    is_marked = passage.pause(stop) == "?"
    for index in range(opener.stop + 1, stop):
        if passage.over("no_allergies", index) and opener.meaning == "wondering":
            continue
        answers = passage.says(index, "yes yeah yep no nope") or (
            passage.over("correction", index) and not is_marked
        )
        moves_on = passage.starts_clause(index) and not passage.says(index, "or")
        if answers or (not is_marked and (moves_on or index - opener.first > _LONGEST_QUESTION)):
            return index
    return stop


def _other_people(passage: Passage) -> Iterator[Cue]:
    for person in passage.cues("person"):
        topic = _topic_of(passage, person)
        if topic is not None:
            yield Cue(person.first, _person_end(passage, person, topic), "other person")
        yield from _same_person_again(passage, person)
        # "She checked her own sugar"
        for own in passage.cues(
            "own", person.stop, min(passage.clause(person.stop - 1)[1], person.stop + _LONGEST_QUESTION)
        ):
            if _could_be(passage.over("patient", own.first), person) and not passage.says(
                own.first - 1, "in"
            ):
                yield Cue(own.first, _person_end(passage, person, own.stop - 1), "other person")


def _topic_of(passage: Passage, person: Cue) -> int | None:
    """Where the first thing said of a person stands, if the person is its subject."""
    if person.meaning == "speaker":
        return person.stop - 1
    index = person.stop
    if passage.says(index, "'s") and (
        passage.is_any((*_TOPICS, "allergy", "hint"), index + 1) or passage.says(index + 1, "is was")
    ):
        return index + 1
    if passage.says(index, "whose"):
        return index
    if passage.says(index, "who") and not passage.over("having", index + 1):
        # "Her husband, who is a patient too, has ..."
        verbs = passage.cues("having", index, min(index + _LONGEST_QUESTION, passage.sentence(index)[1]))
        return verbs[0].first if verbs and not passage.says(verbs[0].first - 1, "he she") else None
    if passage.is_any(("sign", "having"), index) and not passage.pause(index):
        return index
    if passage.says(index, "in from"):
        # "His friend in the waiting room has ..."
        verbs = passage.cues("having", index, min(index + 2 * _SUBJECT_REACH, passage.clause(index)[1]))
        is_parted = not verbs or any(
            passage.cues(group, index, verbs[0].first) for group in ("patient", "reporting")
        )
        return None if is_parted or passage.says(verbs[0].first, "of") else verbs[0].first
    for index in range(person.stop, min(person.stop + _SUBJECT_REACH, passage.sentence(person.first)[1])):
        if passage.over("having", index):
            return index
        is_link = passage.is_any(("link", "other_number"), index) or passage.says(index, "who")
        is_name = passage.text[passage.tokens[index].start].isupper()
        if passage.over("patient", index) or not (is_link or is_name):
            break
    return None


def _person_end(passage: Passage, person: Cue, topic: int) -> int:
    """A person stays the subject until the patient is named, or a new clause turns to something else."""
    stop = passage.sentence(topic)[1]
    kind = None
    for index in range(topic + 1, stop):
        pronoun = passage.over("patient", index)
        if pronoun and not _refers_to(passage, pronoun, person):
            return index
        here = next((group for group in _TOPICS if passage.over(group, index)), None)
        is_new_topic = (
            here
            and kind
            and here != kind
            and not passage.says(index - 1, "and")
            and "allergen" not in (here, kind)
        )
        if is_new_topic or (kind and passage.over("no_allergies", index)):
            return index
        if passage.starts_clause(index) and not pronoun:
            goes_on = passage.says(index, "and who") or (here is not None and here == kind)
            if not goes_on:
                return index
        kind = kind or here or next((group for group in _TOPICS if passage.over(group, index - 1)), None)
    return stop


def _could_be(pronoun: Cue | None, person: Cue) -> bool:
    return pronoun is not None and person.meaning in (pronoun.meaning, "other")


def _refers_to(passage: Passage, pronoun: Cue, person: Cue) -> bool:
    """Whether "she" can only be this person, as it can after "his wife"."""
    owner = passage.over("patient", person.first - 1)
    if owner is None:
        return pronoun.meaning == person.meaning and passage.says(person.first, "wife husband")
    return pronoun.meaning == person.meaning != owner.meaning


def _same_person_again(passage: Passage, person: Cue) -> Iterator[Cue]:
    for pronoun in passage.cues("patient", person.stop, person.stop + _LONGEST_QUESTION):
        if (
            not _refers_to(passage, pronoun, person)
            or passage.sentences_between(person.first, pronoun.first) > 1
        ):
            return
        subject = Cue(person.first, pronoun.stop, person.meaning)
        topic = _topic_of(passage, subject)
        if topic is not None:
            yield Cue(pronoun.first, _person_end(passage, subject, topic), "other person")


def _retractions(passage: Passage) -> Iterator[Cue]:
    cues = list(passage.cues("retraction"))
    for cue in passage.cues("other_bed"):
        if passage.over("correction", cue.first - 1):
            cues.append(Cue(cue.first, cue.stop, "other person"))
    for cue in cues:
        stop = cue.first
        while passage.over("correction", stop - 1):
            stop -= 1
        if stop == 0 or (cue.meaning == "corrected" and _gives_a_new_value(passage, cue)):
            continue
        earliest = max(passage.sentence(stop - 1)[0], stop - _LONGEST_RETRACTION)
        topics = [index for index in range(earliest, stop) if passage.is_any(_TOPICS, index)]
        if topics and cue.meaning == "corrected":
            earliest = next(topic.first for group in _TOPICS if (topic := passage.over(group, topics[-1])))
        yield Cue(earliest, stop, cue.meaning)


def _gives_a_new_value(passage: Passage, cue: Cue) -> bool:
    """ "Scratch that, 98" is a correction, which the reader of that value sees to."""
    index = cue.stop
    while passage.is_any(("link", "correction"), index):
        index += 1
    return passage.says(index, "#")
