"""One queue of decoding work for every speaker."""

import itertools
import logging
import threading
from collections.abc import Callable
from enum import IntEnum
from queue import PriorityQueue

_log = logging.getLogger(__name__)


class Priority(IntEnum):
    """The most urgent first."""

    SHUTDOWN = 0
    LISTEN = 1  # finding the pauses, which takes a fraction of a millisecond
    FINAL = 2  # words that a live speaker is waiting for
    SPARE = 3  # drafts, and settling words in mid-sentence
    BACKGROUND = 4  # recordings that nobody is watching


class Scheduler:
    """Runs tasks by priority, then in order of arrival.

    A stream has one task of a kind waiting at most, and queues again at the back, so beds take turns.
    A task picks its audio when it runs, so under load drafts grow fewer, and no audio is dropped.
    """

    def __init__(self, workers: int) -> None:
        self._queue: PriorityQueue[tuple[Priority, int, Callable[[], None] | None]] = PriorityQueue()
        self._arrivals = itertools.count()
        self._workers = [
            threading.Thread(target=self._work, name="decoder", daemon=True) for _ in range(workers)
        ]
        for worker in self._workers:
            worker.start()

    def submit(self, priority: Priority, task: Callable[[], None]) -> None:
        self._queue.put((priority, next(self._arrivals), task))

    def close(self) -> None:
        """Waits for the tasks that are running, and drops the rest."""
        for _ in self._workers:
            self._queue.put((Priority.SHUTDOWN, next(self._arrivals), None))
        for worker in self._workers:
            worker.join()

    def _work(self) -> None:
        while task := self._queue.get()[2]:
            try:
                task()
            except Exception:
                # Every speaker depends on this thread.
                _log.exception("A decoding task failed.")
            del task  # An idle worker must not keep a finished stream alive.
