import gc
import threading
import uuid

import numpy as np
import psutil
import pytest

from tests.serving import wait_until
from tests.streaming import DAUGHTER, RATE, WOUND, Socket, audio_of, clear_words, record, silence


@pytest.fixture
def server(shared_server):
    return shared_server


def stored(server, handover):
    return server.client().get(f"/v1/handovers/{handover}").json()


def test_stop_commits_the_last_word(server, spoken):
    socket = record(server, spoken("daughter"), bed=4, patient="Ann Lee", language="en-AU", unknown_key=True)

    assert clear_words(socket.text) == DAUGHTER
    assert socket.of_type("ack")[-1]["samples"] == len(spoken("daughter"))
    handover = stored(server, socket.handover)
    assert (handover["status"], handover["text"], handover["bed"]) == ("draft", socket.text, "4")
    assert handover["recogniser"]["model"] == "openai/whisper-tiny.en"
    assert handover["segments"][0].items() <= socket.of_type("final")[0].items()
    assert handover["segments"][0]["words"][0]["confidence"] > 0
    assert np.array_equal(audio_of(server.client(), socket.handover), spoken("daughter"))


def test_audio_at_another_rate_is_heard_and_kept_as_sent(server, spoken):
    samples = np.repeat(spoken("wound"), 3)
    socket = record(server, samples, sample_rate=3 * RATE)

    assert clear_words(socket.text) == WOUND
    assert np.array_equal(audio_of(server.client(), socket.handover), samples)


def test_a_draft_comes_while_speaking_and_a_flush_settles_it(server, spoken):
    with Socket(server) as socket:
        socket.start()
        socket.play(spoken("wound")[:RATE], frame_samples=320)
        assert socket.until("partial")["text"]
        socket.play(spoken("wound")[RATE:])
        socket.say("flush")
        while clear_words(socket.text) != WOUND:
            socket.until("final")
        assert stored(server, socket.handover)["text"] == socket.text


def test_acks_come_while_no_audio_flows(server):
    with Socket(server) as socket:
        socket.start()
        socket.play(silence(0.1))
        socket.until("ack", samples=1600)
        assert [socket.until("ack")["samples"] for _ in range(2)] == [1600, 1600]


def test_words_from_more_than_five_minutes_ago_are_kept(server, spoken):
    socket = record(server, np.concatenate([spoken("daughter"), silence(310), spoken("wound")]))

    assert clear_words(stored(server, socket.handover)["text"]) == DAUGHTER + WOUND
    assert socket.of_type("final")[-1]["end"] > 310


def test_nothing_crosses_between_handovers(server, spoken):
    with Socket(server) as first, Socket(server) as second:
        first.start(patient="Zebedee Quill")
        second.start()
        for start in range(0, 5 * RATE, 1600):
            first.play(spoken("daughter")[start : start + 1600])
            second.play(spoken("wound")[start : start + 1600])

        assert (clear_words(first.finish()), clear_words(second.finish())) == (DAUGHTER, WOUND)
    assert "Zebedee" not in str(second.frames)


def test_the_same_key_gives_the_same_handover_but_only_to_the_same_user(server):
    key = str(uuid.uuid4())
    other_user = server.client(server.add_token("other"))
    with Socket(server) as first, Socket(server) as again, Socket(server, other_user) as other:
        handover = first.start(key=key)["handover"]
        assert again.start(key=key)["handover"] == handover
        assert other.start(key=key)["handover"] != handover
    with Socket(server, other_user) as thief:
        assert thief.start(handover=handover)["code"] == "not_found"


def test_the_newest_connection_wins_and_the_older_cannot_interleave(server):
    samples = np.random.default_rng(1).integers(-20, 20, RATE, np.int16)
    with Socket(server) as old, Socket(server) as new:
        old.start()
        old.play(samples[:6400])
        old.until("ack", samples=6400)
        assert new.start(handover=old.handover)["samples"] == 6400
        assert old.until_closed()["code"] == "superseded"
        new.play(samples[6400:])
        new.finish()
    assert np.array_equal(audio_of(server.client(), old.handover), samples)


def test_a_word_cut_by_a_lost_connection_is_flagged_then_heard_again(server, spoken):
    samples = spoken("daughter")
    mid_word = (
        int(stored(server, record(server, samples).handover)["segments"][-1]["words"][-1]["start"] * RATE)
        - 3000
    )
    with Socket(server) as socket:
        socket.start()
        socket.play(samples[:mid_word])
        socket.until("ack", samples=mid_word)
    server.wait_until_idle()
    left = stored(server, socket.handover)
    assert left["status"] == "recording"
    assert clear_words(left["text"])[:2] == DAUGHTER[:2]
    assert left["segments"][-1]["checks"][-1]["kind"] == "cut_short"

    with Socket(server) as resumed:
        assert resumed.start(handover=socket.handover)["samples"] == mid_word
        assert resumed.until("final")["text"] == left["segments"][0]["text"]
        resumed.play(samples[mid_word:])
        assert clear_words(resumed.finish()) == DAUGHTER
    whole = stored(server, socket.handover)
    assert whole["text"] == resumed.text
    assert "cut_short" not in str(whole)


def test_resuming_after_stop_replays_the_finals_and_then_done(server, spoken):
    first = record(server, spoken("wound"))
    with Socket(server) as again:
        ready = again.start(handover=first.handover)
        assert (ready["samples"], ready["stopped"]) == (len(spoken("wound")), True)
        assert again.until_closed() == {"type": "done"}
    assert again.text == first.text
    assert again.of_type("form")[0]["full"]


def test_a_handover_is_finished_though_the_client_leaves_right_after_stop(server, spoken):
    with Socket(server) as socket:
        socket.start()
        socket.play(spoken("wound"))
        socket.say("stop")
    wait_until(lambda: stored(server, socket.handover)["status"] == "draft")
    assert clear_words(stored(server, socket.handover)["text"]) == WOUND


def test_resuming_at_another_rate_is_refused_and_leaves_the_recording_going(server):
    with Socket(server) as first, Socket(server) as second:
        first.start()
        assert second.start(handover=first.handover, sample_rate=48000)["code"] == "wrong_rate"
        assert first.finish() == ""


def test_finals_carry_edits_and_concepts_and_the_form_follows(server, spoken):
    socket = record(server, spoken("dose"))

    finals = socket.of_type("final")
    assert "5 mg" in socket.text
    assert any(edit["written"].endswith("mg") for final in finals for edit in final["edits"])
    assert any(concept["text"] == "morphine" for final in finals for concept in final["concepts"])
    (patient,) = socket.of_type("form")[-1]["patients"]
    assert (patient["medications"][0]["name"], patient["medications"][0]["dose"]) == ("morphine", 5)
    assert stored(server, socket.handover)["form"]["patients"] == [patient]


def test_the_patient_and_the_beds_name_go_to_the_recogniser_for_that_handover_only(server, monkeypatch):
    keeper = server.client(server.add_token("keeper", ["main", "east"], ["words", "record"]))
    keeper.post("/v1/words/import?kind=patient", content="bed,patient\n7,Ngaire Tuhoe").raise_for_status()
    given, listen = [], server.loaded.engine.listen
    monkeypatch.setattr(
        server.loaded.engine,
        "listen",
        lambda *args, **named: given.append(named["names"]) or listen(*args, **named),
    )

    record(server, silence(0), bed="7", patient="Nan Tuhoe")
    record(server, silence(0), bed="8")
    record(server, silence(0), keeper, bed="7", ward="east")

    assert given == [["Nan Tuhoe", "Ngaire Tuhoe"], [], []]


def test_a_thousand_connections_leave_nothing_behind(server):
    def connect(times):
        for number in range(times):
            with Socket(server) as socket:
                socket.start()
                socket.play(silence(0.05))
                if number % 2:
                    socket.finish()
        server.wait_until_idle()
        gc.collect()
        return np.array([len(gc.get_objects()), psutil.Process().num_fds(), threading.active_count()])

    before = connect(50)
    objects, files, threads = connect(1000) - before

    # One of anything left by each connection would be a thousand. Pools may still grow to their bounds.
    assert objects < 900
    assert files < 30
    assert threads < 30
