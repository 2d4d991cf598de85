"""Stored handovers as documents to score: references, transcripts, and audio heard again."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from bedside.errors import BedsideError
from bedside.records.handovers import Handover
from bedside.records.refusal import Refusal
from bedside.records.store import Records
from bedside.scoring.corpus import Document, Pairing, by_id
from bedside.scoring.options import Truth
from bedside.scoring.report import RAW_COLUMN
from bedside.transcript import Segment

if TYPE_CHECKING:
    from bedside.pipeline.engine import Engine

_UNFINISHED = ("recording", "transcribing")
_REPLAY_BLOCK_SECONDS = 10


def select_handovers(records: Records, ids: Sequence[str], ward: str | None = None) -> list[Handover]:
    """Those named, or with no `ids` all of them."""
    chosen = [_named(records, name) for name in dict.fromkeys(ids)] or records.handovers.all()
    chosen = [handover for handover in chosen if ward in (None, handover.ward)]
    if not chosen:
        raise BedsideError(
            f"There are no handovers on the ward {ward!r}." if ward else "There are no handovers."
        )
    return chosen


def attach_references(records: Records, references: Sequence[Document], actor: str) -> None:
    """Attaches all of them, or none if any id is unknown. An id may be as `export` writes it."""
    with records.transaction():
        for reference in by_id(references).values():
            if reference.format == "trn" and "{" in reference.text:
                raise BedsideError(f"{reference.place}: a stored reference cannot hold a TRN alternation.")
            handover = _named(records, reference.id.rpartition("-")[2].lower())
            records.handovers.set_reference(handover.id, reference.text.strip())
            records.audit.add(actor, "attached reference", handover.id)


def pair_handovers(records: Records, handovers: Sequence[Handover], truth: Truth | None) -> Pairing:
    """The hypotheses are the machine's own work, without any nurse's change.

    A handover that is still being recorded or transcribed has no hypothesis. With no `truth`, every
    other handover is paired with an empty reference.
    """
    pairing = Pairing([], [], [], [])
    for handover in handovers:
        reference = _reference(records, handover, truth) if truth else ""
        if reference is None:
            pairing.without_reference.append(handover.id)
        elif handover.status in _UNFINISHED:
            pairing.without_hypothesis.append(handover.id)
        else:
            columns = {
                "speaker": handover.author,
                "ward": handover.ward,
                "language": handover.language,
                "model": handover.recogniser.get("model"),
                "day": handover.created[:10],
            }
            pairing.references.append(Document(handover.id, reference, columns=columns))
            passages = records.segments.original(handover.id)
            pairing.hypotheses.append(_transcript(handover, (passage.segment for passage in passages)))
    if not pairing.references:
        wanted = {
            "attached": " has a reference: add some with `bedside attach`, or use the nurses' own text",
            "nurse": " has been revised by a nurse",
            None: " was found",
        }
        raise BedsideError(f"No finished handover{wanted[truth]}.")
    return pairing


def record_use(records: Records, documents: Iterable[Document], actor: str, action: str) -> None:
    with records.transaction():
        for document in documents:
            records.audit.add(actor, action, document.id)


def replay(records: Records, engine: "Engine", handover: Handover) -> Document:
    """The recording transcribed afresh. Nothing is stored."""
    from bedside.audio.samples import Resampler, Samples
    from bedside.pipeline.events import Final

    def blocks() -> Iterator[Samples]:
        resample, size = Resampler(handover.sample_rate), _REPLAY_BLOCK_SECONDS * handover.sample_rate
        with records.audio.open(handover) as recording:
            for first in range(0, recording.samples, size):
                yield resample(recording.read(first, size))

    # Not the ward's list of patients: by now the bed may be someone else's.
    names = [handover.patient] if handover.patient else []
    events = engine.pipeline(names=names, language=handover.language, live=False).run(blocks())
    return _transcript(handover, (event.segment for event in events if isinstance(event, Final)))


def _named(records: Records, handover_id: str) -> Handover:
    try:
        return records.handovers.get(handover_id)
    except Refusal as error:
        raise BedsideError(f"There is no handover with the id {handover_id!r}.") from error


def _reference(records: Records, handover: Handover, truth: Truth) -> str | None:
    if truth == "attached":
        return handover.reference
    passages = records.segments.latest(handover.id)
    # Text that no nurse has touched would only be compared with itself.
    if not any(passage.author for passage in passages):
        return None
    return " ".join(passage.segment.text for passage in passages)


def _transcript(handover: Handover, segments: Iterable[Segment]) -> Document:
    heard = list(segments)
    raw = " ".join(segment.raw for segment in heard)
    return Document(handover.id, " ".join(segment.text for segment in heard), columns={RAW_COLUMN: raw})
