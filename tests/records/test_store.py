import random
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlcipher3

from bedside.errors import BedsideError
from bedside.records.segments import Passage
from bedside.records.store import Records, encrypt
from bedside.transcript import Check, Edit, Segment, Word
from tests.records.handovers import SOUND, add_handover, everything_in


def test_every_revision_of_a_segment_is_kept_whole(records):
    handover = add_handover(records)
    word, edit = Word("abs", 0, 0.1, 0.4, 0.5), Edit(0, 3, "abs", "obs", 0, "sound")
    heard = Segment(0, 0.1, 0.4, "abs", "obs", (word,), (edit,), (Check(0, 3, "drug", "Look", ("a",)),))

    first = records.segments.add(handover.id, Passage(heard, ({"text": "obs"},)))
    second = records.segments.add(handover.id, Passage(Segment(0, 0.1, 0.4, "abs", "abs"), author="ann"))

    assert (first.segment, second.segment.revision) == (heard, 1)
    assert records.segments.revisions(handover.id, 0) == [first, second]
    assert (records.segments.original(handover.id), records.segments.latest(handover.id)) == (
        [first],
        [second],
    )


def test_a_database_from_a_newer_version_is_refused_untouched(settings):
    Records.open(settings).close()
    with closing(sqlite3.connect(settings.data / "bedside.db")) as database:
        database.execute("PRAGMA user_version = 9999")
    before = everything_in(settings.data)

    with pytest.raises(BedsideError, match="newer Bedside"):
        Records.open(settings)
    assert everything_in(settings.data) == before


def test_several_may_find_a_folder_new_at_once(settings):
    def make_token(name):
        with Records.open(settings) as records:
            records.tokens.create(name, ["main"], by="test")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(make_token, "abcdef"))
    with Records.open(settings) as records:
        assert len(records.tokens.all()) == 6


def test_a_full_database_says_so_and_keeps_nothing_of_the_failed_change(records):
    handover = add_handover(records)
    records.database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(BedsideError, match="disk is full"), records.transaction():
        records.audit.add("ann", "edited")
        records.handovers.set_reference(handover.id, "x" * 100_000)
    assert records.audit.newest(limit=1) == []


@pytest.mark.parametrize("sql", ["DELETE FROM audit", "UPDATE audit SET actor = 'eve'"])
def test_the_audit_trail_is_append_only(records, sql):
    records.audit.add("ann", "read")
    with pytest.raises(sqlcipher3.IntegrityError, match="append-only"):
        records.database.execute(sql)


def test_erasing_leaves_no_trace_in_any_file_but_the_audit_line(records, settings):
    # Many interleaved rows make SQLite move them between pages, which leaves copies in free space.
    chance = random.Random(1)
    with records.transaction():
        handovers = [add_handover(records, patient=f"<{number}>") for number in range(200)]
        for index in range(2400):
            number = index // 60 * 5 + chance.randrange(5)
            text = f"<{number}>" * chance.randrange(3, 100)
            records.segments.add(handovers[number].id, Passage(Segment(index, 0, 1, text, text)))
    erased = chance.sample(range(200), 160)

    records.eraser.erase([handovers[number] for number in erased], by="root")
    records.eraser.scrub()

    left = b"".join(file.read_bytes() for file in settings.data.glob("bedside.db*"))
    assert {int(number) for number in re.findall(rb"<(\d+)><\1>", left)} == set(range(200)) - set(erased)
    assert not any(handovers[number].audio_key in left for number in erased)
    assert len(list((settings.data / "recordings").iterdir())) == 40
    assert records.audit.newest(limit=9, handover=handovers[erased[0]].id)[0].action == "erased"


def test_an_old_database_put_back_by_hand_obeys_the_erasure_log(settings):
    with Records.open(settings) as records:
        handover = add_handover(records, "Zebedee slept.")
    old = (settings.data / "bedside.db").read_bytes()
    with Records.open(settings) as records:
        records.eraser.erase([handover], by="root")
    (settings.data / "bedside.db").write_bytes(old)

    with Records.open(settings) as records:
        records.eraser.catch_up()
        assert records.handovers.all() == []


def test_encrypted_text_and_audio_need_the_key(settings, tmp_path):
    with Records.open(settings) as records:
        handover = add_handover(records, "Zebedee slept.")
    first, second = (
        settings.model_copy(update={"key_file": tmp_path / name}) for name in ("first", "second")
    )

    encrypt(settings, first.key_file, by="root")
    encrypt(first, second.key_file, by="root")

    with Records.open(second) as records:
        records.eraser.erase([add_handover(records, "Zebedee woke.")], by="root")
        for secret in (b"Zebedee", handover.audio_key, SOUND.tobytes()[:16]):
            assert secret not in everything_in(settings.data)
        records.eraser.scrub()
        assert b"Zebedee" not in everything_in(settings.data)
        assert records.segments.texts(handover.id) == ["Zebedee slept."]
        assert records.audio.read(handover.id, 0, 9999).tobytes() == SOUND.tobytes()
    with pytest.raises(BedsideError, match="set key_file"):
        Records.open(settings)
    with pytest.raises(BedsideError, match="does not open with this key"):
        Records.open(first)
    with pytest.raises(BedsideError, match="outside the data folder"):
        encrypt(second, settings.data / "key", by="root")
