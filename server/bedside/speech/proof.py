"""A short sentence of our own, for proving that a model decodes."""

import numpy as np

from bedside.audio.files import AudioFile
from bedside.audio.samples import Samples
from bedside.resources import MODELS


def proof_audio() -> Samples:
    """A synthetic voice says "She slept well last night."."""
    with AudioFile(MODELS / "proof.flac") as file:
        return np.concatenate(list(file.blocks()))
