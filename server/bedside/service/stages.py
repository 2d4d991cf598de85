"""The recogniser and the text stages, which load while the server is already storing audio."""

import asyncio
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bedside.records.refusal import Refusal
from bedside.settings import Settings

if TYPE_CHECKING:
    from bedside.pipeline.engine import Engine
    from bedside.pipeline.interpretation import Interpreter


def is_english(language: str) -> bool:
    """Concepts and the form are read from English only."""
    return language == "en"


@dataclass(frozen=True, slots=True)
class Loaded:
    engine: "Engine"
    interpreter: "Interpreter"


class Stages:
    def __init__(self) -> None:
        self._loaded: Future[Loaded] = Future()
        # Once running, a future cannot be cancelled by one of those who wait for it.
        self._loaded.set_running_or_notify_cancel()

    @property
    def ready(self) -> bool:
        return self._loaded.done() and self._loaded.exception() is None

    @property
    def loading(self) -> bool:
        return not self._loaded.done()

    def start_loading(self, settings: Settings) -> None:
        # A daemon, so that Ctrl-C need not wait for a download.
        threading.Thread(target=self._load, args=[settings], name="loading", daemon=True).start()

    def provide(self, loaded: Loaded) -> None:
        self._loaded.set_result(loaded)

    async def wait(self) -> Loaded:
        """Raises whatever stopped them from loading."""
        return await asyncio.wrap_future(self._loaded)

    def now(self) -> Loaded:
        if not self.ready:
            raise Refusal("not_ready", "Bedside is still starting. Try again in a moment.")
        return self._loaded.result()

    def _load(self, settings: Settings) -> None:
        try:
            from bedside.pipeline.engine import Engine
            from bedside.pipeline.interpretation import Interpreter

            self.provide(Loaded(Engine.load(settings), Interpreter.load(settings)))
        except Exception as error:
            self._loaded.set_exception(error)
