import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bedside.errors import BedsideError
from bedside.records.recording import Encoding, Recording
from tests.records.handovers import SOUND

KEY = bytes(range(32))


def write(path, *blocks):
    with Recording(path, KEY, writable=True) as recording:
        for block in blocks:
            recording.append(block.tobytes())
    return path.read_bytes()


@settings(max_examples=60)
@given(
    blocks=st.lists(st.tuples(arrays(np.int16, st.integers(1, 5000)), st.sampled_from(Encoding)), max_size=4),
    first=st.integers(0, 9000),
    count=st.integers(0, 20000),
)
def test_any_stretch_reads_back_as_it_was_written(tmp_path_factory, blocks, first, count):
    path = tmp_path_factory.mktemp("recording") / "audio"
    with Recording(path, KEY, writable=True) as recording:
        for samples, encoding in blocks:
            recording.append(samples.tobytes(), encoding)
    whole = np.concatenate([np.empty(0, np.int16), *(samples for samples, _ in blocks)])

    with Recording(path, KEY) as recording:
        assert np.array_equal(recording.read(first, count), whole[first : first + count])


@pytest.mark.parametrize("filler", [b"", b"\0", b"\xff"])
def test_a_block_torn_anywhere_is_dropped_and_recording_goes_on(tmp_path, filler):
    path = tmp_path / "audio"
    first_end = len(write(path, SOUND[:10]))
    whole = write(path, SOUND[10:20])
    for torn_at in range(first_end, len(whole) - 4):
        path.write_bytes(whole[:torn_at] + filler * (len(whole) - torn_at))
        write(path, SOUND[10:30])
        with Recording(path, KEY) as recording:
            assert np.array_equal(recording.read(0, 99), SOUND[:30])


def test_damage_to_stored_audio_is_reported_and_the_file_is_left_alone(tmp_path):
    path = tmp_path / "audio"
    whole = write(path, SOUND[:100], SOUND[100:200])

    path.write_bytes(whole[:50] + bytes(8) + whole[58:])
    with Recording(path, KEY) as recording, pytest.raises(BedsideError, match="damaged"):
        recording.read(0, 200)

    path.write_bytes(bytes(8) + whole[8:])
    with pytest.raises(BedsideError, match="damaged"):
        Recording(path, KEY, at_least=100, writable=True)
    assert path.read_bytes() == bytes(8) + whole[8:]
