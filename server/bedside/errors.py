"""The error that Bedside raises for anything its user can put right."""


class BedsideError(Exception):
    """Bad input or a missing requirement. The message is one line that names the cause."""
