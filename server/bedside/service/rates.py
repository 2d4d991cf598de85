"""Limits on how often something may happen."""

import time
from collections.abc import Hashable

_MAX_KEYS = 10_000


class Allowance:
    """A token bucket: `burst` at once, refilled at `per_second`."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = self._left = burst
        self._per_second = per_second
        self._checked = time.monotonic()

    def take(self) -> float:
        """Returns 0 if it is allowed, or else the seconds until it would be."""
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._checked) * self._per_second)
        self._checked = now
        if self._left < 1:
            return (1 - self._left) / self._per_second
        self._left -= 1
        return 0

    def give_back(self) -> None:
        self._left += 1


class Allowances:
    """One allowance for each key. The least recently used is forgotten when there are too many."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._terms = burst, per_second
        self._by_key: dict[Hashable, Allowance] = {}

    def __getitem__(self, key: Hashable) -> Allowance:
        allowance = self._by_key.pop(key) if key in self._by_key else Allowance(*self._terms)
        self._by_key[key] = allowance
        if len(self._by_key) > _MAX_KEYS:
            del self._by_key[next(iter(self._by_key))]
        return allowance
