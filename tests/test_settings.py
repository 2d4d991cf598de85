import pytest

from bedside.errors import BedsideError
from bedside.settings import Settings


def test_a_flag_beats_the_environment_which_beats_the_file_in_the_data_folder(tmp_path, monkeypatch):
    (tmp_path / "bedside.toml").write_text('port = 1\nward = "file"\nlocale = "en-GB"')
    monkeypatch.setenv("BEDSIDE_PORT", "2")
    monkeypatch.setenv("BEDSIDE_WARD", "environment")

    settings = Settings.load(data=tmp_path, port=3, ward=None)

    assert (settings.port, settings.ward, settings.locale) == (3, "environment", "en-GB")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_is_read_however_it_was_saved_and_its_paths_start_from_it(tmp_path, encoding, line_end):
    config = tmp_path / "ward.toml"
    config.write_bytes(f'Key-File = "keys/ward"{line_end}ward = 7{line_end}'.encode(encoding))

    settings = Settings.load(config)

    assert (settings.key_file, settings.ward) == (tmp_path / "keys" / "ward", "7")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("retention_day = 30", "Did you mean retention_days"),
        ("retention_days = 0", "retention_days is wrong"),
        ("retention_days = true", "retention_days is wrong"),
        ("retention_days = inf", "retention_days is wrong"),
        ("port = ", "not valid TOML"),
        ('public_url = "http://ward.example"', "public_url is wrong"),
    ],
)
def test_a_slip_in_the_file_is_named(tmp_path, text, cause):
    (tmp_path / "ward.toml").write_text(text)
    with pytest.raises(BedsideError, match=cause):
        Settings.load(tmp_path / "ward.toml")
