import av
import numpy as np
import pytest

from bedside.audio.files import AudioFile
from bedside.audio.samples import RATE
from bedside.errors import BedsideError
from tests.sounds import clip, read, resampled

FORMATS = {
    "wav": ("pcm_s24le", 96_000),
    "wma": ("wmav2", 44_100),
    "mp3": ("libmp3lame", 22_050),
    "m4a": ("aac", 44_100),
    "flac": ("flac", 8_000),
    "opus": ("libopus", 48_000),
}


def save(path, samples):
    """In stereo, with the voice on the right alone, as a lapel microphone often is."""
    codec, rate = FORMATS[path.suffix[1:]]
    right = resampled(samples, rate)
    frame = av.AudioFrame.from_ndarray(np.stack([0 * right, right]), "s16p", "stereo")
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, rate=rate, layout="stereo")
        stream.bit_rate = 64_000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def loudness(samples):
    return np.sqrt((samples[: 2 * RATE].reshape(10, -1) ** 2).mean(axis=1))


@pytest.mark.parametrize("suffix", FORMATS)
def test_stereo_at_any_rate_comes_out_as_the_same_sound(tmp_path, suffix):
    original = clip("wound")
    samples = read(save(tmp_path / f"ward 3: round.{suffix}", original))
    assert abs(len(samples) - len(original)) < 0.15 * RATE
    assert np.corrcoef(loudness(samples), loudness(original))[0, 1] > 0.85


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_truncated_file_is_an_error(tmp_path, suffix):
    path = save(tmp_path / f"cut.{suffix}", clip("no-pause"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BedsideError, match="cut short"):
        read(path)


def test_a_wav_that_was_streamed_with_no_length_is_whole(tmp_path):
    path = save(tmp_path / "streamed.wav", clip("wound"))
    content = bytearray(path.read_bytes())
    for size_at in (4, content.index(b"data") + 4):
        content[size_at : size_at + 4] = b"\xff" * 4
    path.write_bytes(content)
    assert abs(len(read(path)) - len(clip("wound"))) < 10


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "is empty"), (b"Bed 4 is comfortable.", "not a recording")],
)
def test_what_is_not_audio_is_refused_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "notes.wav"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BedsideError, match=cause):
        AudioFile(path)


def test_a_playlist_cannot_make_it_open_another_file(tmp_path):
    save(tmp_path / "private.wav", clip("wound"))
    playlist = tmp_path / "upload.wav"
    playlist.write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(BedsideError, match="not a recording"):
        AudioFile(playlist)
