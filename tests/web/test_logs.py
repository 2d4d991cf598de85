import logging

from bedside.web.logs import PrivateFormatter


def test_a_logged_exception_shows_its_place_and_type_but_not_its_message(caplog):
    name = "Zebedee"
    try:
        {}[name]
    except KeyError:
        logging.getLogger("bedside").exception("Decoding failed.")
    (record,) = caplog.records
    record.exc_text = None

    line = PrivateFormatter().format(record)

    assert "test_logs.py" in line
    assert "KeyError" in line
    assert name not in line
