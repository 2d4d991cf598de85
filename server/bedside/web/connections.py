"""Open sockets: what each is waiting to be sent, how many there may be, and ending the revoked ones."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from bedside.records.refusal import Refusal
from bedside.service import frames
from bedside.service.access import Access, Actor

REVOCATION_CHECK_SECONDS = 0.5
# The last ack is repeated after this long, so that a slow disk does not look like a dead socket.
_ACK_SECONDS = 0.7


class Connection:
    """The listener of one socket."""

    def __init__(self, actor: Actor, timeout_seconds: float) -> None:
        self.actor = actor
        self.ended = False
        self._timeout_seconds = timeout_seconds
        self._loop = asyncio.get_running_loop()
        self._waiting: asyncio.Queue[tuple[float, frames.Frame]] = asyncio.Queue()
        self._heartbeat: asyncio.TimerHandle | None = None

    def send(self, frame: frames.Frame) -> None:
        if self.ended:
            return
        self._waiting.put_nowait((self._loop.time() + self._timeout_seconds, frame))
        if frame["type"] in ("ready", "ack"):
            self._stop_heartbeat()
            repeat = frames.ack(frame["samples"], frame.get("lag", 0))
            self._heartbeat = self._loop.call_later(_ACK_SECONDS, self.send, repeat)

    def end(self, frame: frames.Frame) -> None:
        self.send(frame)
        self.ended = True

    def refuse(self, refusal: Refusal) -> None:
        self.end(frames.error(refusal))

    async def deliver(self, socket: WebSocket) -> None:
        """Sends everything and closes. Raises TimeoutError if the client leaves a frame unread too long."""
        try:
            while not (self.ended and self._waiting.empty()):
                deadline, frame = await self._waiting.get()
                # A client that has gone may have left frames, even its stop, which are still being read.
                with suppress(WebSocketDisconnect, RuntimeError):
                    async with asyncio.timeout_at(deadline):
                        await socket.send_text(to_json(frame).decode())
            async with asyncio.timeout(self._timeout_seconds):
                await socket.close()
        finally:
            self.ended = True
            self._stop_heartbeat()

    def _stop_heartbeat(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()


class Connections:
    def __init__(self, access: Access, limit: int) -> None:
        self._access = access
        self._limit = limit
        self._open: set[Connection] = set()
        self._held: Counter[str] = Counter()

    @contextmanager
    def admit(self, connection: Connection) -> Iterator[None]:
        name = connection.actor.name
        if len(self._open) >= self._limit or self._held[name] >= max(self._limit // 2, 1):
            raise Refusal("busy", "Too many recordings are open. Keep recording, and connect again shortly.")
        self._open.add(connection)
        self._held[name] += 1
        try:
            yield
        finally:
            self._open.remove(connection)
            self._held[name] -= 1

    async def end_revoked(self) -> None:
        """Asks the database, because a command in another process may have done the revoking."""
        if connections := list(self._open):
            valid = await run_in_threadpool(self._access.valid_credentials)
            for connection in connections:
                if connection.actor.credential not in valid:
                    connection.refuse(Refusal("revoked", "You were signed out. Sign in again to carry on."))
