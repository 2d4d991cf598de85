import asyncio
import io
from datetime import timedelta

import av
import numpy as np
import pytest

from bedside.records.times import timestamp
from bedside.transcript import Check, Edit, Segment
from tests.streaming import RATE, Socket, audio_of

NOISE = np.random.default_rng(0).integers(-32768, 32768, 12 * RATE, np.int16)


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture(scope="module")
def nurse(shared_server):
    shared_server.add_user("ann")
    return shared_server.client(user="ann")


def revise(nurse, handover, revision=0, index=0, **change):
    return nurse.post(
        f"/v1/handovers/{handover}/segments/{index}/revisions", json={"revision": revision, **change}
    )


def test_the_list_is_paged_newest_first_and_shows_only_ones_own_wards(server):
    made = [server.add_handover(f"Bed {bed}.", ward="paged") for bed in range(3)]
    server.add_handover("Bed 9.")
    client = server.client(server.add_token(wards=["paged"]))

    first = client.get("/v1/handovers?limit=2").json()
    second = client.get(f"/v1/handovers?limit=2&before={first['next']}").json()

    assert [each["id"] for each in first["handovers"] + second["handovers"]] == made[::-1]
    assert (first["handovers"][0]["preview"], second["next"]) == ("Bed 2.", None)
    assert client.get("/v1/handovers?ward=main").json()["handovers"] == []


def test_ffmpeg_reads_back_the_very_samples_before_and_after_compression(server):
    handover = server.add_handover(audio=NOISE)
    for _ in range(2):
        with av.open(io.BytesIO(server.client().get(f"/v1/handovers/{handover}/audio").content)) as file:
            assert np.array_equal(np.concatenate([frame.to_ndarray()[0] for frame in file.decode()]), NOISE)
        server.service.records.audio.pack(server.service.records.handovers.get(handover))


@pytest.mark.parametrize(
    ("wanted", "part"),
    [
        ("0-9", slice(10)),
        ("41-300001", slice(41, 300002)),
        ("101-", slice(101, None)),
        ("-7", slice(-7, None)),
    ],
)
def test_a_player_can_seek(server, wanted, part):
    path = f"/v1/handovers/{server.add_handover(audio=NOISE)}/audio"
    response = server.client().get(path, headers={"Range": f"bytes={wanted}"})

    assert response.status_code == 206
    assert response.content == server.client().get(path).content[part]
    assert server.client().get(path, headers={"Range": "bytes=999999-"}).status_code == 416


def test_a_clip_holds_just_its_seconds(server):
    handover = server.add_handover(audio=NOISE)
    clip = server.client().get(f"/v1/handovers/{handover}/audio?start=1.5&end=2").content
    assert clip[44:] == NOISE[24000:32000].tobytes()


def test_undoing_an_edit_makes_a_revision_that_the_form_follows(server, nurse):
    edit = Edit(8, 16, "more fine", "morphine", 8, "sound")
    handover = server.add_handover(
        Segment(0, 0, 1, "She had more fine 5 mg.", "She had morphine 5 mg.", edits=(edit,))
    )
    path = f"/v1/handovers/{handover}"
    assert "morphine" in str(nurse.get(path).json()["form"])

    answer = revise(nurse, handover, action="undo", edit=0).json()

    assert (answer["segment"]["text"], answer["segment"]["revision"]) == ("She had more fine 5 mg.", 1)
    assert "morphine" not in str(answer)
    assert nurse.get(path).json()["form"] == answer["form"]
    history = nurse.get(f"{path}/segments/0/revisions").json()["revisions"]
    assert [(each["text"][8:16], each["author"]) for each in history] == [
        ("morphine", None),
        ("more fin", "ann"),
    ]
    assert revise(nurse, handover, action="undo", edit=0).status_code == 409
    assert revise(nurse, handover, 1, action="undo", edit=0).status_code == 400


def test_a_picked_sense_reaches_the_patient_view_and_outlasts_a_change_beside_it(server, nurse):
    text = "Hypocalemia and MS."
    check = Check(0, 11, "choice", "Which?", ("Hypokalaemia", "Hypocalcaemia"))
    handover = server.add_handover(Segment(0, 0, 1, text, text, checks=(check,)))
    concepts = nurse.get(f"/v1/handovers/{handover}").json()["segments"][0]["concepts"]
    place = [concept["text"] for concept in concepts].index("MS")
    other = concepts[place]["alternatives"][-1]
    assert revise(nurse, handover, action="sense", concept=place, expansion="no such").status_code == 400

    revise(nurse, handover, action="sense", concept=place, expansion=other["expansion"]).raise_for_status()
    segment = revise(nurse, handover, 1, action="choose", check=0, choice=1).json()["segment"]

    assert (segment["text"], segment["checks"]) == ("Hypocalcaemia and MS.", [])
    picked = segment["concepts"][-1]
    assert (picked["start"], picked["expansion"], picked["ambiguous"]) == (18, other["expansion"], False)
    assert other["wording"] in nurse.get(f"/v1/handovers/{handover}/plain").json()["text"]


def test_splits_merges_scales_and_confirmations_are_kept(server, nurse):
    handover = server.add_handover("Pulse 80.", "She had morphine 5 mg.")
    path = f"/v1/handovers/{handover}"

    def arrange(**change):
        form = nurse.post(f"{path}/patients", json=change).raise_for_status().json()["form"]
        asyncio.run(server.service.rounds.forget(handover))
        assert nurse.get(path).json()["form"] == form
        return form

    first, second = arrange(action="split", offset=10)["patients"]
    assert (len(first["medications"]), len(second["medications"]), second["observations"]) == (0, 1, [])
    key = second["medications"][0]["key"]
    assert arrange(action="confirm", key=key)["confirmed"] == [key]
    assert nurse.post(f"{path}/patients", json={"action": "confirm", "key": "stale"}).status_code == 400
    assert len(arrange(action="merge", offset=12)["patients"]) == 1
    (patient,) = arrange(action="spo2_scale", offset=0, scale=2)["patients"]
    assert patient["score_details"][0]["spo2_scale"] == 2


def test_a_change_made_while_recording_reaches_the_socket(server, nurse, spoken):
    with Socket(server, nurse) as socket:
        socket.start()
        socket.play(spoken("dose"))
        socket.say("flush")
        while not (final := socket.until("final"))["edits"]:
            pass
        changed = revise(nurse, socket.handover, index=final["segment"], action="undo", edit=0).json()[
            "segment"
        ]
        assert socket.until("final", revision=1)["text"] == changed["text"] != final["text"]
        assert changed["text"] in socket.finish()
    assert len(audio_of(nurse, socket.handover)) == len(spoken("dose"))


def test_a_reference_can_be_attached(server):
    handover = server.add_handover("She slept well.")
    evaluator = server.client(server.add_token(scopes=["evaluate"]))
    evaluator.put(f"/v1/handovers/{handover}/reference", json={"text": "She slept."}).raise_for_status()
    assert server.service.records.handovers.get(handover).reference == "She slept."


def test_wards_share_words_but_not_their_patients(server, nurse):
    east = server.client(server.add_token(wards=[".."], scopes=["words"]))
    words = [{"term": "Zorblex", "kind": "drug"}, {"term": "Ann Lee", "kind": "patient", "bed": "4"}]
    nurse.put("/v1/words", json={"words": words}).raise_for_status()

    imported = east.post("/v1/words/import", content="Bed;Patient\r\n4;Bo Ng\r\n".encode("utf-16")).json()

    assert [word["term"] for word in imported["words"]] == ["Zorblex", "Bo Ng"]
    assert [word["term"] for word in nurse.get("/v1/words").json()["words"]] == ["Zorblex", "Ann Lee"]
    assert east.get("/v1/words?ward=main").status_code == 403
    assert nurse.put("/v1/words", json={"words": []}).json()["words"] == []


def test_handovers_past_the_retention_period_are_erased_and_the_rest_compressed(serve):
    server = serve(retention_days=30)
    old, recent = server.add_handover("Zebedee slept."), server.add_handover("She slept.")
    records = server.service.records
    records.database.execute(
        "UPDATE handovers SET created = ? WHERE id = ?", timestamp(-timedelta(days=31)), old
    )

    asyncio.run(server.service.housekeeping.tidy())

    assert [handover.id for handover in records.handovers.all()] == [recent]
    assert records.audit.newest(limit=1, handover=old)[0].actor == "setting:retention"
    assert not any(b"Zebedee" in file.read_bytes() for file in server.settings.data.glob("bedside.db*"))
    (recording,) = (server.settings.data / "recordings").iterdir()
    assert recording.stat().st_size < RATE


def test_later_words_decide_an_earlier_short_form(server):
    def sense(handover):
        (first, _) = server.client().get(f"/v1/handovers/{handover}").json()["segments"]
        return first["revision"], first["concepts"][-1]["expansion"], first["concepts"][-1]["ambiguous"]

    handover = server.add_handover("She has an IVC", "filter for her clots.")
    assert sense(handover) != (0, "inferior vena cava", False)
    server.service.records.handovers.set_progress(handover, "transcribing", RATE, settled=False)

    with Socket(server) as socket:
        socket.start(handover=handover)
        assert socket.until("concepts")["segment"] == 0
    assert sense(handover) == (0, "inferior vena cava", False)
