"""Times as they are stored: ISO 8601 in UTC, which sorts as text."""

from datetime import UTC, datetime, timedelta


def timestamp(from_now: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + from_now).isoformat(timespec="milliseconds").replace("+00:00", "Z")
