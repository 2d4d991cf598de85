from datetime import timedelta

import pytest
from websockets.exceptions import InvalidStatus

from bedside.records import users
from bedside.records.times import timestamp
from tests.serving import PASSWORD
from tests.streaming import Socket, record, silence


def sign_in(client, name="ann", password=PASSWORD):
    return client.post("/auth/sign-in", json={"name": name, "password": password})


def age_sessions(server, column, age):
    server.service.records.database.execute(f"UPDATE sessions SET {column} = ?", timestamp(-age))


def audit(server):
    lines = server.service.records.audit.newest(limit=100)[::-1]
    return [(line.actor, line.action, line.handover, line.detail) for line in lines]


def test_the_link_makes_one_administrator_and_then_stops_working(server):
    browser = server.stranger(Origin=server.url)
    account = {"code": server.service.access.setup_code(), "name": "Ann", "password": PASSWORD}
    assert browser.get("/auth/session").json()["needs_setup"]
    assert browser.post("/auth/setup", json=account | {"code": "guess"}).status_code == 403
    assert "10 to" in browser.post("/auth/setup", json=account | {"password": "short"}).json()["message"]

    response = browser.post("/auth/setup", json=account)

    assert response.json()["user"]["role"] == "administrator"
    assert "httponly" in response.headers["set-cookie"].lower()
    assert browser.get("/v1/users").status_code == 200
    assert browser.post("/auth/setup", json=account | {"name": "Eve"}).status_code == 403
    assert sign_in(server.stranger(), " ANN ").status_code == 200


def test_no_secret_is_stored_as_it_is(server):
    server.add_user("ann")
    cookie = server.client(user="ann").cookies["bedside"]
    kept = b"".join(file.read_bytes() for file in server.settings.data.glob("bedside.db*"))

    assert b"$argon2id$" in kept
    assert not [secret for secret in (PASSWORD, cookie, server.token) if secret.encode() in kept]


def test_guessing_is_slowed_without_shutting_out_other_nurses(server):
    server.add_user("ann")
    server.add_user("bea")
    browser = server.stranger()
    assert [sign_in(browser, password="wrong").status_code for _ in range(5)] == [401] * 5

    refused = sign_in(browser)

    assert refused.status_code == 429
    assert int(refused.headers["retry-after"]) > 0
    assert sign_in(browser, "nobody").json()["code"] == "wrong_password"
    assert sign_in(browser, "bea").status_code == 200


@pytest.mark.parametrize(
    ("column", "age"), [("last_active", timedelta(minutes=11)), ("signed_in", timedelta(hours=15))]
)
def test_an_idle_tablet_locks_without_cutting_its_recording(server, column, age):
    server.add_user("ann")
    browser = server.client(user="ann")
    finished = server.add_handover("She slept well.", author="ann")
    with Socket(server, browser) as socket:
        socket.start(key="1")
        age_sessions(server, column, age)
        assert browser.get("/v1/handovers").json()["code"] == "locked"
        assert browser.get("/auth/session").json()["locked"]
        socket.play(silence(0.2))
        socket.until("ack", samples=3200)
    with Socket(server, browser) as resumed, Socket(server, browser) as prying:
        assert resumed.start(key="1")["samples"] == 3200
        prying.start(handover=finished)
        assert (prying.until_closed()["type"], prying.text) == ("done", "")

        sign_in(browser).raise_for_status()
        assert browser.get("/v1/handovers").status_code == 200
        assert resumed.finish() == ""


def test_use_puts_off_the_lock_but_asking_about_the_session_does_not(server):
    server.add_user("ann")
    browser = server.client(user="ann")
    age_sessions(server, "last_active", timedelta(minutes=9))

    def idle():
        session = server.service.records.sessions.with_secret(browser.cookies["bedside"])
        return session.last_active < timestamp(-timedelta(minutes=8))

    browser.get("/auth/session")
    assert idle()
    browser.post("/v1/activity")
    assert not idle()


def test_another_nurse_signing_in_does_not_cut_the_first_ones_recording(server):
    server.add_user("ann")
    server.add_user("bea")
    browser = server.client(user="ann")
    with Socket(server, browser) as socket:
        socket.start()
        assert sign_in(browser, "bea").json()["user"]["name"] == "bea"
        for _ in range(3):
            socket.until("ack")
        assert socket.finish() == ""


@pytest.mark.parametrize("how", ["revoke", "sign out", "disable"])
def test_ending_a_credential_ends_its_sockets_and_keeps_their_audio(server, how):
    server.add_user("root", "administrator")
    server.add_user("ann")
    administrator = server.client(user="root")
    client = server.client() if how == "revoke" else server.client(user="ann")
    with Socket(server, client) as socket:
        socket.start()
        socket.play(silence(0.2))
        socket.until("ack", samples=3200)
        if how == "revoke":
            (token,) = administrator.get("/v1/tokens").json()["tokens"]
            administrator.delete(f"/v1/tokens/{token['id']}").raise_for_status()
        elif how == "sign out":
            client.post("/auth/sign-out").raise_for_status()
        else:
            administrator.patch("/v1/users/ann", json={"disabled": True}).raise_for_status()
            assert sign_in(server.stranger()).status_code == 401
        assert socket.until_closed()["code"] == "revoked"
    assert client.get("/v1/handovers").status_code == 401
    assert administrator.get(f"/v1/handovers/{socket.handover}").json()["samples"] == 3200


def test_a_token_holds_only_its_scopes_and_only_until_it_expires(server):
    reader = server.client(server.add_token("reader", scopes=["read"]))
    with pytest.raises(InvalidStatus):
        Socket(server, reader)
    assert reader.get("/v1/handovers").status_code == 200
    server.service.records.database.execute("UPDATE tokens SET expires = ?", timestamp(-timedelta(seconds=1)))
    assert reader.get("/v1/handovers").status_code == 401


def test_changing_a_password_ends_the_other_sessions(server):
    server.add_user("ann")
    here, there = server.client(user="ann"), server.client(user="ann")
    assert here.put("/v1/password", json={"old": "wrong", "new": "another long one"}).status_code == 401

    here.put("/v1/password", json={"old": PASSWORD, "new": "another long one"}).raise_for_status()

    assert (here.get("/v1/handovers").status_code, there.get("/v1/handovers").status_code) == (200, 401)
    assert sign_in(server.stranger(), password="another long one").status_code == 200


def test_an_administrator_adds_users_and_cannot_lock_themselves_out(server):
    server.add_user("root", "administrator")
    root = server.client(user="root")
    new = {"name": "Ann", "password": PASSWORD, "wards": ["7B"]}

    assert root.post("/v1/users", json=new).json()["wards"] == ["7b"]
    assert root.post("/v1/users", json=new | {"name": "ann"}).status_code == 409
    assert root.post("/v1/users", json=new | {"name": "token:recorder"}).status_code == 400
    assert root.patch("/v1/users/ROOT", json={"role": "nurse"}).status_code == 400
    with Socket(server, server.client(user="ann")) as socket:
        assert socket.start(ward="main")["code"] == "forbidden"


def test_emergency_access_opens_another_ward_for_reading_for_a_while_and_is_audited(server, monkeypatch):
    server.add_user("ann", wards=["east"])
    ann = server.client(user="ann")
    handover = server.add_handover("She slept well.")
    path = f"/v1/handovers/{handover}"
    assert ann.get(path).json().items() >= {"code": "other_ward", "ward": "main"}.items()
    assert ann.post("/v1/emergency-access", json={"ward": "main", "reason": " "}).status_code == 422

    ann.post("/v1/emergency-access", json={"ward": "Main", "reason": "Arrest call"}).raise_for_status()

    assert ann.get(path).json()["text"] == "She slept well."
    assert ann.post(f"{path}/patients", json={"action": "split", "offset": 4}).status_code == 403
    assert audit(server)[-4:-1] == [
        ("ann", "was refused", handover, None),
        ("ann", "took emergency access", None, "main: Arrest call"),
        ("ann", "read", handover, "by emergency access"),
    ]
    monkeypatch.setattr(users, "EMERGENCY_ACCESS", timedelta(seconds=-1))
    ann.post("/v1/emergency-access", json={"ward": "main", "reason": "Again"}).raise_for_status()
    assert ann.get(path).status_code == 403


def test_the_trail_says_who_recorded_read_heard_edited_and_erased(server, spoken):
    server.add_user("root", "administrator")
    root = server.client(user="root")
    handover = record(server, spoken("wound")).handover
    root.get(f"/v1/handovers/{handover}")
    server.client().get(f"/v1/handovers/{handover}/audio")
    root.post(f"/v1/handovers/{handover}/patients", json={"action": "split", "offset": 10})
    root.delete(f"/v1/handovers/{handover}")

    lines = root.get("/v1/audit", params={"handover": handover}).json()["lines"]

    assert [(line["actor"], line["action"]) for line in reversed(lines)] == [
        ("token:recorder", "recorded"),
        ("root", "read"),
        ("token:recorder", "heard"),
        ("root", "edited"),
        ("root", "erased"),
    ]
