"""The ward's Wi-Fi: a TCP relay between the browser and the server that a test can cut or freeze."""

import asyncio
import contextlib
import threading


class Relay:
    def __init__(self, server_port):
        self._server_port = server_port
        self._writers = set()
        self._is_cut = False
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listener = self._run(asyncio.start_server(self._connect, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"

    def cut(self):
        """Drops every connection, and each new one."""
        self._run(self._set(is_cut=True, flowing=True))

    def freeze(self):
        """Passes nothing, but tells neither end: how Wi-Fi usually fails."""
        self._run(self._set(is_cut=False, flowing=False))

    def mend(self):
        self._run(self._set(is_cut=False, flowing=True))

    def close(self):
        self._run(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _set(self, *, is_cut, flowing):
        self._is_cut = is_cut
        if is_cut:
            for writer in self._writers:
                writer.transport.abort()
        if flowing:
            self._flowing.set()
        else:
            self._flowing.clear()

    async def _shut_down(self):
        self._listener.close()
        await self._set(is_cut=True, flowing=True)
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    async def _connect(self, browser_reader, browser_writer):
        with contextlib.closing(browser_writer), contextlib.suppress(OSError):
            server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._server_port)
            with contextlib.closing(server_writer):
                if self._is_cut:
                    return
                self._writers |= {browser_writer, server_writer}
                await asyncio.gather(
                    self._copy(browser_reader, server_writer), self._copy(server_reader, browser_writer)
                )
                self._writers -= {browser_writer, server_writer}

    async def _copy(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                await self._flowing.wait()
                writer.write(data)
                await writer.drain()
            await self._flowing.wait()
