import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.files import decode_text, parse_json_lines, read_text, write_text

WESTERN = ["", "a", "°", "37.5°C", "½ tab", "5 µg", "she’s well…", "Martí\r\nMüller\n"]
OTHER_SCRIPTS = ["환", "혈압 측정", "ضغط الدم", "血压", "ぞうきん"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", WESTERN + OTHER_SCRIPTS)
def test_unicode_files_are_read_however_short(tmp_path, text, encoding):
    (tmp_path / "note").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "note") == text


@pytest.mark.parametrize("text", WESTERN)
def test_windows_files_are_read(text):
    assert decode_text(text.encode("cp1252"), "note") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode_text(text.encode(), "note") == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\x00\x00", b"\xff\xfea", "no mark".encode("utf-16-le")])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(BedsideError, match="not plain text"):
        decode_text(data, "note")


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "note").write_text("four")
    assert read_text(tmp_path / "note", max_bytes=4) == "four"
    with pytest.raises(BedsideError, match="over the limit"):
        read_text(tmp_path / "note", max_bytes=3)


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(BedsideError, match="absent"):
        read_text(tmp_path / "absent")
    with pytest.raises(BedsideError, match="absent"):
        write_text(tmp_path / "absent" / "note", "")


def test_json_lines_keep_their_numbers_and_their_unicode_separators():
    text = '{"a": "x\u2028y"}\r\n\r\n\ufeff{"a": 2}'
    assert list(parse_json_lines(text, "f")) == [(1, {"a": "x\u2028y"}), (3, {"a": 2})]


@pytest.mark.parametrize("line", ["{", "[1]", "[" * 100_000, r'{"a": "\ud800"}'])
def test_a_line_that_is_no_json_object_is_named(line):
    with pytest.raises(BedsideError, match="f, line 2"):
        list(parse_json_lines("{}\n" + line, "f"))
