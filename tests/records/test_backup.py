import json
import shutil
import stat
import threading

import pytest

from bedside.errors import BedsideError
from bedside.records.backup import back_up, restore
from bedside.records.segments import Passage
from bedside.records.store import Records
from bedside.settings import Settings
from bedside.transcript import Segment
from tests.records.handovers import SOUND, add_handover, everything_in


@pytest.fixture
def new(tmp_path):
    return Settings(data=tmp_path / "new")


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backups" / "monday"


def test_a_backup_taken_while_recording_holds_the_audio_of_every_segment_in_it(
    records, settings, backup, new
):
    handover = add_handover(records, "Word.")
    (settings.data / "vocabulary.csv").write_text("term,kind\nZorblex,drug\n")
    finished = threading.Event()

    def keep_recording():
        with records.audio.open(handover, writable=True) as recording:
            while not finished.wait(0.001):
                index = recording.samples // len(SOUND)
                recording.append(SOUND.tobytes())
                records.segments.add(handover.id, Passage(Segment(index, 0, 1, "Word.", "Word.")))

    recorder = threading.Thread(target=keep_recording)
    recorder.start()
    try:
        back_up(settings, backup, by="root")
    finally:
        finished.set()
        recorder.join()
    restore(new, backup, by="root")

    with Records.open(new) as restored:
        count = len(restored.segments.texts(handover.id))
        assert (
            restored.audio.read(handover.id, 0, count * len(SOUND)).tobytes()
            == SOUND.tobytes() * count
            != b""
        )
    assert "Zorblex" in (new.data / "vocabulary.csv").read_text()
    assert stat.S_IMODE(backup.stat().st_mode) == stat.S_IMODE(new.data.stat().st_mode) == 0o700


@pytest.mark.parametrize("known_from", ["the old folder", "a newer backup", "a log named"])
def test_what_was_erased_or_revoked_stays_so_after_a_restore(
    records, settings, backup, new, tmp_path, known_from
):
    kept, erased = add_handover(records, "Keziah slept."), add_handover(records, "Zebedee woke.")
    token = records.tokens.create("pager", ["main"], by="root")
    back_up(settings, backup, by="root")
    records.eraser.erase([erased], by="ann")
    records.eraser.revoke(records.tokens.all(), by="ann")
    logs = [shutil.copy(records.eraser.log, tmp_path / "saved")] if known_from == "a log named" else []
    if known_from == "a newer backup":
        back_up(settings, backup.with_name("tuesday"), by="root")
    if known_from != "the old folder":
        shutil.rmtree(settings.data)

    outcome = restore(new, backup, by="root", logs=logs)

    assert (outcome.erased_since, outcome.missing_log is not None) == (1, known_from == "a newer backup")
    assert b"Zebedee" not in everything_in(new.data)
    assert [file.stem for file in (new.data / "recordings").iterdir()] == [kept.id]
    with Records.open(new) as restored:
        assert restored.tokens.with_secret(token) is None
        assert restored.audit.newest(limit=1, handover=erased.id)[0].actor == "ann"


def test_a_restore_never_writes_over_data(records, settings, backup):
    back_up(settings, backup, by="root")
    with pytest.raises(BedsideError, match="already in use"):
        restore(settings, backup, by="root")


@pytest.mark.parametrize("harm", ["changed", "missing", "escaping"])
def test_a_damaged_backup_is_refused_and_leaves_nothing(records, settings, backup, new, harm):
    add_handover(records, "Keziah slept.")
    back_up(settings, backup, by="root")
    (recording,) = (backup / "recordings").iterdir()
    if harm == "changed":
        recording.write_bytes(recording.read_bytes()[:-1])
    elif harm == "missing":
        recording.unlink()
    else:
        manifest = json.loads((backup / "backup.json").read_text())
        manifest["checksums"]["../outside"] = ""
        (backup / "backup.json").write_text(json.dumps(manifest))

    with pytest.raises(BedsideError, match=r"wrong files|\.audio"):
        restore(new, backup, by="root")
    assert not list(new.data.parent.glob("new*"))
