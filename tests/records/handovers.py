"""Stored handovers for tests."""

import numpy as np

from bedside.records.segments import Passage
from bedside.transcript import Segment

SOUND = np.random.default_rng(0).integers(-32768, 32768, 4000, np.int16)


def add_handover(records, *texts, **details):
    handover = records.handovers.create(author="ann", ward="main", sample_rate=16000, **details)
    with records.audio.open(handover, writable=True) as recording:
        recording.append(SOUND.tobytes())
    for index, text in enumerate(texts):
        records.segments.add(handover.id, Passage(Segment(index, index, index + 1, text, text)))
    records.handovers.set_progress(handover.id, "draft", len(SOUND), settled=True)
    return records.handovers.get(handover.id)


def everything_in(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
