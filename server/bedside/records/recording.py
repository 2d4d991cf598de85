"""One recording on disk: blocks of mono 16-bit audio that are only ever appended.

A block is a header (bytes that follow, samples, encoding), a nonce, and the audio sealed with AES-GCM
under the handover's own key. The seal shows a block torn by a crash, and erasing the key erases the sound.
"""

import io
import os
import struct
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from numpy.typing import NDArray

from bedside.records.disk import open_private, sync
from bedside.records.refusal import Refusal, storage_failed

SAMPLE = np.dtype("<i2")
_HEADER = struct.Struct("<IIB")
_PLACE = struct.Struct("<Q")
_NONCE_BYTES = 12
_TAG_BYTES = 16
# FLAC wants a rate, but the handover holds the real one.
_NOMINAL_RATE = 16_000

Samples = NDArray[np.int16]


class Encoding(IntEnum):
    PCM = 1
    FLAC = 2


@dataclass(frozen=True, slots=True)
class _Block:
    first_sample: int
    position: int


class Recording:
    """One thread may append while others read."""

    def __init__(self, path: Path, key: bytes, *, at_least: int = 0, writable: bool = False) -> None:
        """`at_least` samples are known to have been stored: fewer means damage, not a crash."""
        self.samples = 0
        self._cipher = AESGCM(key)
        self._blocks: list[_Block] = []
        self._end = 0
        self._last_read: tuple[_Block, Samples] | None = None
        try:
            descriptor = open_private(path, os.O_RDWR | os.O_CREAT if writable else os.O_RDONLY)
            self._file = io.FileIO(descriptor, "r+" if writable else "r")
        except OSError as error:
            raise storage_failed(error) from error
        try:
            self._find_blocks()
            if self.samples < at_least:
                raise _damaged()
            if writable:
                self._file.truncate(self._end)
                sync(path, path.parent)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise storage_failed(error) from error
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def append(self, pcm: bytes, encoding: Encoding = Encoding.PCM) -> None:
        """Returns once the samples are on the disk. One call is one block, so only the last can be torn."""
        count = len(pcm) // SAMPLE.itemsize
        content = _encode_flac(pcm) if encoding is Encoding.FLAC else pcm
        header = _HEADER.pack(_NONCE_BYTES + len(content) + _TAG_BYTES, count, encoding)
        nonce = os.urandom(_NONCE_BYTES)
        block = header + nonce + self._cipher.encrypt(nonce, content, header + _PLACE.pack(self.samples))
        try:
            written = 0
            while written < len(block):
                written += os.pwrite(self._file.fileno(), block[written:], self._end + written)
            os.fsync(self._file.fileno())
        except OSError as error:
            # After a failed fsync the block could still be read back, though it is not on the disk.
            self._file.truncate(self._end)
            raise storage_failed(error) from error
        self._blocks.append(_Block(self.samples, self._end))
        self._end += len(block)
        self.samples += count

    def read(self, first_sample: int, count: int) -> Samples:
        """Fewer than `count` only where the recording ends."""
        end = min(first_sample + count, self.samples)
        parts = [np.empty(0, SAMPLE)]
        while first_sample < end:
            found = bisect_right(self._blocks, first_sample, key=lambda block: block.first_sample)
            block = self._blocks[found - 1]
            part = self._decode(block)[first_sample - block.first_sample : end - block.first_sample]
            parts.append(part)
            first_sample += len(part)
        return np.concatenate(parts)

    def _find_blocks(self) -> None:
        size = os.fstat(self._file.fileno()).st_size
        while self._end + _HEADER.size <= size:
            length, count, _ = _HEADER.unpack(os.pread(self._file.fileno(), _HEADER.size, self._end))
            end = self._end + _HEADER.size + length
            if length <= _NONCE_BYTES + _TAG_BYTES or end > size:
                break
            self._blocks.append(_Block(self.samples, self._end))
            self._end = end
            self.samples += count
        while self._blocks and self._unseal(self._blocks[-1]) is None:
            torn = self._blocks.pop()
            self.samples, self._end = torn.first_sample, torn.position

    def _unseal(self, block: _Block) -> tuple[int, bytes] | None:
        header = os.pread(self._file.fileno(), _HEADER.size, block.position)
        length, _, encoding = _HEADER.unpack(header)
        body = os.pread(self._file.fileno(), length, block.position + _HEADER.size)
        vouched_for = header + _PLACE.pack(block.first_sample)
        try:
            return encoding, self._cipher.decrypt(body[:_NONCE_BYTES], body[_NONCE_BYTES:], vouched_for)
        except InvalidTag:
            return None

    def _decode(self, block: _Block) -> Samples:
        last_read = self._last_read
        if last_read and last_read[0] is block:
            return last_read[1]
        unsealed = self._unseal(block)
        if unsealed is None:
            raise _damaged()
        encoding, content = unsealed
        samples = _decode_flac(content) if encoding == Encoding.FLAC else np.frombuffer(content, SAMPLE)
        self._last_read = block, samples
        return samples


def _damaged() -> Refusal:
    return Refusal("storage_failed", "This recording is damaged. Ask IT to restore it from a backup.")


def _encode_flac(pcm: bytes) -> bytes:
    import av

    frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, SAMPLE)[None], format="s16", layout="mono")
    frame.sample_rate = _NOMINAL_RATE
    flac = io.BytesIO()
    with av.open(flac, "w", format="flac", options={"metadata_header_padding": "0"}) as container:
        stream = container.add_stream("flac", rate=_NOMINAL_RATE, layout="mono", format="s16")
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return flac.getvalue()


def _decode_flac(flac: bytes) -> Samples:
    import av

    with av.open(io.BytesIO(flac), "r", format="flac") as container:
        return np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)], dtype=SAMPLE)
