from bedside.web.certificates import ward_certificate


def test_tablets_need_trust_a_new_certificate_only_when_the_address_changes(tmp_path):
    first = ward_certificate(tmp_path, ["192.0.2.1", "ward-pc"]).fingerprint

    assert ward_certificate(tmp_path, ["192.0.2.1", "198.51.100.1"]).fingerprint == first
    assert ward_certificate(tmp_path, ["192.0.2.2"]).fingerprint != first
    assert "".join(file.read_text() for file in (tmp_path / "tls").iterdir()).count("BEGIN PRIVATE KEY") == 1
