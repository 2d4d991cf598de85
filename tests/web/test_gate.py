import pytest
from websockets.exceptions import InvalidStatus

from bedside.errors import BedsideError
from bedside.settings import Settings
from bedside.web.addresses import require_tls_beyond_loopback
from bedside.web.gate import MAX_BODY_BYTES
from tests.serving import PASSWORD
from tests.streaming import Socket


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null", None])
def test_another_site_cannot_use_a_nurses_cookie(server, origin):
    server.add_user("ann")
    browser = server.client(user="ann")
    del browser.headers["Origin"]
    browser.headers.update({"Origin": origin} if origin else {})

    assert browser.put("/v1/words", json={"words": []}).status_code == 403
    assert browser.post("/auth/sign-out").status_code == 403
    with pytest.raises(InvalidStatus):
        Socket(server, browser)


def test_another_site_cannot_sign_a_browser_in(shared_server):
    client = shared_server.stranger(Origin="http://elsewhere.example")
    assert client.post("/auth/sign-in", json={"name": "eve", "password": PASSWORD}).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]", 200),
        ("rebound.example", 400),
        ("127.0.0.1.example", 400),
        ("[", 400),
    ],
)
def test_only_the_servers_own_names_are_answered(shared_server, host, status):
    assert shared_server.stranger(Host=host).get("/auth/session").status_code == status


def test_the_page_has_a_strict_policy_and_records_are_not_cached(shared_server):
    page = shared_server.stranger().get("/")
    policy = page.headers["content-security-policy"]

    assert "<html" in page.text
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert shared_server.client().get("/v1/handovers").headers["cache-control"] == "no-store"
    assert shared_server.stranger().get("/client/%2e%2e/pyproject.toml").status_code == 404


def test_a_body_past_the_limit_is_refused_whether_or_not_its_length_is_stated(shared_server):
    keeper = shared_server.client(shared_server.add_token(scopes=["words"]))
    stated = keeper.post("/v1/words/import", content=bytes(MAX_BODY_BYTES + 1))
    unstated = keeper.post("/v1/words/import", content=iter([bytes(MAX_BODY_BYTES), b"x"]))

    assert (stated.status_code, stated.json()["code"]) == (413, "too_large")
    assert unstated.status_code == 413
    assert shared_server.stranger().post("/auth/sign-in", content=bytes(20_000)).status_code == 413
    assert shared_server.stranger().post("/auth/sign-in", content=iter([bytes(20_000)])).status_code == 413


@pytest.mark.parametrize(
    "body", ["[" * 100_000, '{"words": [{"term": "\\ud800"}]}', '{"words": 1' + "0" * 5000 + "}"], ids=len
)
def test_hostile_json_is_refused(shared_server, body):
    keeper = shared_server.client(shared_server.add_token(scopes=["words"]))
    response = keeper.put("/v1/words", content=body, headers={"Content-Type": "application/json"})
    assert response.json()["code"] == "bad_request"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"host": "0.0.0.0"}, "needs TLS"),
        ({"host": "ward.example"}, "needs TLS"),
        ({"host": "0.0.0.0", "proxy": "192.0.2.1"}, "public_url"),
        ({"proxy": "*", "public_url": "https://ward.example"}, "proxy is wrong"),
    ],
)
def test_the_network_is_not_served_in_the_clear(given, cause):
    with pytest.raises(BedsideError, match=cause):
        require_tls_beyond_loopback(Settings(**given))


@pytest.mark.parametrize(("proxy", "status"), [("127.0.0.1", 200), ("192.0.2.1", 403)])
def test_only_the_declared_proxy_may_vouch_for_tls(serve, proxy, status):
    server = serve(proxy=proxy, public_url="https://ward.example")
    server.add_user("ann")
    client = server.stranger(Host="ward.example", Origin="https://ward.example")
    account = {"name": "ann", "password": PASSWORD}
    assert client.post("/auth/sign-in", json=account).status_code == 403

    response = client.post("/auth/sign-in", json=account, headers={"X-Forwarded-Proto": "https"})

    assert response.status_code == status
    if response.is_success:
        assert response.headers["set-cookie"].startswith("__Host-bedside=")
        assert "Secure" in response.headers["set-cookie"]
