"""A nurse's changes to a handover. Each is kept as a revision, audited, and shown on the live socket."""

from collections.abc import Callable
from dataclasses import replace

from bedside.errors import BedsideError
from bedside.records.handovers import Handover
from bedside.records.refusal import Refusal
from bedside.records.segments import Passage
from bedside.service import frames
from bedside.service.captures import Captures
from bedside.service.changes import item
from bedside.service.parts import Parts
from bedside.service.rounds import Form, OpenRound
from bedside.service.stages import is_english


class Review:
    def __init__(self, parts: Parts, captures: Captures) -> None:
        self._parts = parts
        self._records = parts.records
        self._captures = captures

    async def revise(
        self, handover: Handover, index: int, revision: int, change: Callable[[Passage], Passage], *, by: str
    ) -> tuple[Passage, Form | None]:
        """`revision` is the one that the nurse was looking at."""
        self._parts.stages.now()
        passage = await self._parts.text_workers.run(self._store, handover, index, revision, change, by)
        if capture := self._captures.get(handover.id):
            capture.send(frames.final(passage, capture.draft))
        if not is_english(handover.language):
            return passage, None
        return passage, self._show(handover, await self._parts.rounds.revise(handover.id, index))

    async def arrange(
        self, handover: Handover, change: Callable[[OpenRound], object], *, by: str, what: str
    ) -> Form:
        """Changes the form alone."""
        if not is_english(handover.language):
            raise BedsideError("Only a handover in English has a form.")
        form = await self._parts.rounds.change(handover.id, change)
        await self._parts.text_workers.run(
            self._records.audit.add, by, "edited", handover.id, f"form: {what}"
        )
        return self._show(handover, form)

    def plain_text(self, handover: Handover) -> str:
        self._parts.stages.now()
        from bedside.pipeline.interpretation import plain_text

        passages = self._records.segments.latest(handover.id)
        return " ".join(plain_text(passage.segment.text, passage.concepts) for passage in passages)

    def _show(self, handover: Handover, form: Form) -> Form:
        if capture := self._captures.get(handover.id):
            capture.send(frames.form(form))
        return form

    def _store(
        self, handover: Handover, index: int, revision: int, change: Callable[[Passage], Passage], by: str
    ) -> Passage:
        with self._records.transaction():
            old = self._records.segments.revisions(handover.id, index)[-1]
            if old.segment.revision != revision:
                raise Refusal("conflict", "Somebody has changed these words since. Look at them again.")
            new = replace(change(old), author=by)
            if new.segment.text != old.segment.text and is_english(handover.language):
                new = replace(new, concepts=self._parts.senses(handover.id).find(new.segment, earlier=old))
            stored = self._records.segments.add(handover.id, new)
            self._records.audit.add(by, "edited", handover.id, f"segment {index}, revision {revision + 1}")
            return stored


def pick_sense(passage: Passage, concept_place: int, expansion: str) -> Passage:
    from bedside.pipeline.interpretation import with_sense

    concepts = list(passage.concepts)
    concepts[concept_place] = with_sense(item(concepts, concept_place, "concept"), expansion)
    return replace(passage, concepts=tuple(concepts))
