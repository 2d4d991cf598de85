"""The real command, in a process of its own."""

import random
import resource
import socket as sockets
import ssl
import stat
from contextlib import suppress
from itertools import repeat

import httpx
import numpy as np
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.faults import record_through
from tests.serving import PASSWORD, Server, wait_until
from tests.streaming import DAUGHTER, RATE, WOUND, Socket, audio_of, clear_words, record, silence

MEGABYTE = 1_000_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("serve") / "data") as server:
        yield server


def stored(server, handover):
    return server.client().get(f"/v1/handovers/{handover}").json()


def test_it_prints_one_address_which_makes_the_first_account(server):
    address, _, code = server.link.partition("#setup=")
    assert address == f"{server.url}/"
    assert server.stranger().get("/healthz").status_code == 200
    account = {"code": code, "name": "ann", "password": PASSWORD}
    assert server.stranger().post("/auth/setup", json=account).status_code == 200


def test_a_token_made_while_it_runs_works_and_revoking_it_ends_its_socket(server, bedside):
    token = bedside("token", "create", "pager", "--data", server.settings.data).stdout.strip()
    with Socket(server, server.client(token)) as socket:
        assert socket.start()["type"] == "ready"
        bedside("token", "revoke", "pager", "--data", server.settings.data)
        assert socket.until_closed()["code"] == "revoked"


def test_a_second_server_on_the_same_folder_is_refused(server, bedside):
    result = bedside("serve", "--data", server.settings.data, "--port", 0)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "already using" in result.stderr


def test_after_a_crash_it_transcribes_what_it_had_though_the_client_never_returns(server, spoken):
    with Socket(server) as socket:
        socket.start()
        socket.play(spoken("wound"))
        socket.until("ack", samples=len(spoken("wound")))
        server.kill()
    server.start()

    wait_until(lambda: clear_words(stored(server, socket.handover)["text"]) == WOUND)
    assert stored(server, socket.handover)["status"] == "recording"
    assert np.array_equal(audio_of(server.client(), socket.handover), spoken("wound"))


def test_sigterm_sends_every_word_before_it_closes(server, spoken):
    with Socket(server) as socket:
        socket.start()
        socket.play(spoken("daughter"))
        socket.until("ack", samples=len(spoken("daughter")))
        assert server.stop() == 0
        last = socket.until_closed()
    server.start()

    assert (last["code"], last["retry"]) == ("restarting", True)
    assert clear_words(socket.text) == DAUGHTER


def test_faults_in_mid_speech_lose_no_sample_and_no_word(server, spoken):
    samples = np.concatenate([spoken("daughter"), silence(0.3), spoken("wound")])
    faults = ["drop", "kill", "drop", "drop", "restart", "drop"]

    assert clear_words(record_through(server, samples, faults, random.Random(7), speed=2)) == DAUGHTER + WOUND


def test_a_disk_that_stops_taking_writes_is_reported_and_the_audio_is_not_acknowledged(server):
    samples = np.random.default_rng(0).integers(-9, 9, 600 * RATE, np.int16)
    process = psutil.Process(server.process.pid)
    unlimited = process.rlimit(resource.RLIMIT_FSIZE)
    with Socket(server) as socket:
        socket.start()
        process.rlimit(resource.RLIMIT_FSIZE, (8 * MEGABYTE, unlimited[1]))
        with suppress(ConnectionClosed):
            socket.play(samples, frame_samples=RATE)
        error = socket.until_closed()
    process.rlimit(resource.RLIMIT_FSIZE, unlimited)

    acknowledged = socket.of_type("ack")[-1]["samples"]
    assert error["code"] == "storage_failed"
    assert 0 < acknowledged < 4 * MEGABYTE
    kept = audio_of(server.client(), socket.handover)
    assert len(kept) >= acknowledged
    assert np.array_equal(kept, samples[: len(kept)])


def test_oversized_input_is_refused_under_a_memory_cap(server, spoken):
    record(server, spoken("no"))
    process = psutil.Process(server.process.pid)
    unlimited = process.rlimit(resource.RLIMIT_DATA)
    keeper = server.client(server.add_token(scopes=["words"]))
    too_much = 300
    process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + 150 * MEGABYTE, unlimited[1]))

    assert keeper.post("/v1/words/import", content=repeat(bytes(MEGABYTE), too_much)).status_code == 413
    with Socket(server) as socket:
        socket.start()
        with suppress(ConnectionClosed):
            socket.connection.send(repeat(bytes(MEGABYTE), too_much))
        socket.until_closed()
    assert server.stranger().get("/healthz").status_code == 200

    process.rlimit(resource.RLIMIT_DATA, unlimited)
    assert "MemoryError" not in server.log.read_text()
    assert socket.connection.close_code in (1006, 1009)


def test_files_are_private_and_a_handovers_words_reach_no_log(server, spoken):
    socket = record(server, spoken("daughter"), patient="Zebedee Quill", bed="Zebedee")
    client = server.client()
    assert "tomorrow" in client.get(f"/v1/handovers/{socket.handover}?Zebedee").text
    client.post("/auth/sign-in", json={"name": "Zebedee", "password": "Zebedee"})
    for frame in ('{"type": "start", "sample_rate": "Zebedee"}', b"Zebedee"):
        with Socket(server) as malformed:
            malformed.connection.send(frame)
            malformed.until_closed()
    with server.records() as records:
        trail = str(records.audit.newest(limit=1000))

    for marker in ("Zebedee", "tomorrow"):
        assert marker not in server.log.read_text() + trail
    paths = [server.settings.data, *server.settings.data.rglob("*")]
    assert not [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_tablet_that_trusts_the_wards_certificate_records_over_tls(tmp_path, spoken):
    with Server(tmp_path / "data", "--tablets", "--host", "127.0.0.1") as server:
        server.url = server.url.replace("http", "https")
        assert server.link.startswith(server.url)
        with pytest.raises(httpx.ConnectError):
            server.stranger().get("/healthz")
        trust = ssl.create_default_context(cadata=httpx.get(f"{server.url}/ward.crt", verify=False).text)
        trust.verify_flags |= ssl.VERIFY_X509_STRICT
        with Socket(server, ssl=trust) as socket:
            socket.start()
            socket.play(spoken("wound"))
            assert clear_words(socket.finish()) == WOUND


def test_it_stops_cleanly_while_its_models_are_still_loading(tmp_path):
    def health():
        with suppress(httpx.ConnectError):
            return server.stranger().get("/healthz").status_code

    server = Server(tmp_path / "data")
    server.start(wait=False)
    status = wait_until(health)

    assert (server.stop(), status) == (0, 503)


def test_a_model_that_cannot_decode_is_never_called_ready(bedside, tmp_path):
    (tmp_path / "model").mkdir()
    result = bedside("serve", "--port", 0, "--model", tmp_path / "model")

    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert str(tmp_path / "model") in result.stderr


def test_a_port_in_use_is_named(bedside):
    with sockets.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = bedside("serve", "--port", port)
    assert result.returncode == 2
    assert f"port {port}" in result.stderr
