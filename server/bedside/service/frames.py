"""What the server says on a socket. A segment looks the same in a stored handover."""

from typing import Any, Protocol

from bedside.records.refusal import Refusal
from bedside.records.segments import Passage

Frame = dict[str, Any]

# After these the client keeps its audio and connects again.
_PASSING = {"too_fast", "busy", "timeout", "storage_failed", "restarting", "decode_failed", "server_error"}


class Listener(Protocol):
    """One connection. Neither method blocks."""

    def send(self, frame: Frame) -> None: ...

    def end(self, frame: Frame) -> None:
        """Sends a last frame and closes."""


def segment_json(passage: Passage) -> Frame:
    segment = passage.segment
    return {
        "segment": segment.index,
        "revision": segment.revision,
        "start": segment.start,
        "end": segment.end,
        "raw": segment.raw,
        "text": segment.text,
        "words": segment.words,
        "edits": segment.edits,
        "checks": segment.checks,
        "concepts": passage.concepts,
    }


def ready(handover_id: str, samples: int, *, stopped: bool) -> Frame:
    return {"type": "ready", "handover": handover_id, "samples": samples, "stopped": stopped}


def ack(samples: int, lag_seconds: float) -> Frame:
    return {"type": "ack", "samples": samples, "lag": round(lag_seconds, 1)}


def partial(text: str) -> Frame:
    return {"type": "partial", "text": text}


def final(passage: Passage, draft: str = "") -> Frame:
    return {"type": "final", **segment_json(passage), "draft": draft}


def concepts(passage: Passage) -> Frame:
    segment = passage.segment
    return {
        "type": "concepts",
        "segment": segment.index,
        "revision": segment.revision,
        "concepts": passage.concepts,
    }


def form(update: Frame) -> Frame:
    return {"type": "form", **update}


def done() -> Frame:
    return {"type": "done"}


def error(refusal: Refusal) -> Frame:
    return {"type": "error", "code": refusal.code, "message": str(refusal), "retry": refusal.code in _PASSING}
