"""The loaded models, shared by every handover: Bedside's Python interface to speech."""

from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, Self

from bedside.audio.files import AudioFile
from bedside.audio.samples import Samples
from bedside.errors import BedsideError
from bedside.language.correction import Corrector
from bedside.language.lexicon import Lexicon
from bedside.language.prompt import Prompter
from bedside.pipeline.core import Pipeline
from bedside.pipeline.events import Event, Final
from bedside.pipeline.stream import Read, Stream
from bedside.pipeline.writer import WardLanguage, Writer
from bedside.settings import Settings
from bedside.speech.loading import Loaded, load_careful, load_quick, usable_cores
from bedside.speech.process import loading_models, quieten_blas
from bedside.speech.recogniser import BEAM_SIZE, Recogniser
from bedside.speech.scheduler import Scheduler
from bedside.transcript import Segment

MOST_THREADS_PER_FILE = 8  # A decoder's step is too small to share further.


class Engine:
    """Make one with `load`. It is thread-safe, and a context manager that closes itself."""

    def __init__(self, settings: Settings, careful: Loaded, quick: Loaded | None) -> None:
        self._settings = settings
        self._careful = careful
        self._quick = quick
        self.check_language(settings.language)
        self.lexicon = Lexicon.load(settings)
        self._ward = WardLanguage(
            Prompter(self.lexicon, settings.locale), Corrector(self.lexicon, settings.locale)
        )
        self._scheduler = Scheduler(settings.threads or usable_cores())

    @classmethod
    def load(cls, settings: Settings | None = None, *, live: bool = True) -> Self:
        """Fetches the models if need be, and proves a decode. Raises `BedsideError` if it cannot.

        A live engine gives each core a speaker's work of its own. With `live=False` there are no
        drafts, and the cores share each pass, which is quicker for one file at a time.
        """
        settings = settings or Settings.load()
        threads_per_pass = 1 if live else min(settings.threads or usable_cores(), MOST_THREADS_PER_FILE)
        quieten_blas()
        with loading_models():
            careful = load_careful(settings, threads_per_pass)
            return cls(settings, careful, load_quick(settings, careful) if live else None)

    @property
    def description(self) -> dict[str, Any]:
        """The models and settings in use, ready for JSON."""
        return {
            "version": version("bedside"),
            "model": self._careful.name,
            "draft_model": self._quick.name if self._quick else None,
            "device": self._careful.device,
            "precision": "float16" if self._careful.device == "cuda" else "int8",
            "window": "short" if self._careful.network.has_short_window else "full",
            "beam_size": BEAM_SIZE,
            "locale": self._settings.locale,
        }

    def check_language(self, language: str) -> None:
        vocabulary = self._careful.network.vocabulary
        if not vocabulary.knows(language):
            remedy = (
                "Give a code such as en or de" if vocabulary.is_multilingual else "It hears only English (en)"
            )
            raise BedsideError(
                f"The model {self._careful.name} cannot hear the language {language!r}. {remedy}."
            )

    def pipeline(
        self,
        *,
        earlier: Sequence[Segment] = (),
        names: Sequence[str] = (),
        language: str | None = None,
        live: bool = True,
        ward_language: bool = True,
    ) -> Pipeline:
        """A pipeline for the caller to drive, going on from the end of `earlier`.

        `ward_language=False` leaves out the prompt and correction, as any language but English does.
        """
        language = language or self._settings.language
        self.check_language(language)
        quick = None
        if live and self._quick and self._quick.network.vocabulary.knows(language):
            quick = Recogniser(self._quick.network, language)
        writer = Writer(self._ward if ward_language and language == "en" else None, names, earlier)
        return Pipeline(Recogniser(self._careful.network, language), quick, writer, earlier)

    def listen(
        self,
        read: Read,
        on_event: Callable[[Event], None],
        *,
        sample_rate: int,
        earlier: Sequence[Segment] = (),
        names: Sequence[str] = (),
        language: str | None = None,
        live: bool = True,
    ) -> Stream:
        """Decodes a growing recording in the background: with `live=False`, last and without drafts."""
        pipeline = self.pipeline(earlier=earlier, names=names, language=language, live=live)
        return Stream(pipeline, self._scheduler, read, on_event, sample_rate=sample_rate, live=live)

    def transcribe(
        self, path: str | PathLike[str], names: Sequence[str] = (), language: str | None = None
    ) -> Iterator[Segment]:
        """The segments of an audio file. A damaged file gives what it holds, then raises `BedsideError`."""
        damage: list[BedsideError] = []

        def readable(file: AudioFile) -> Iterator[Samples]:
            try:
                yield from file.blocks()
            except BedsideError as error:
                damage.append(error)

        with AudioFile(Path(path)) as file:
            events = self.pipeline(names=names, language=language, live=False).run(readable(file))
            yield from (event.segment for event in events if isinstance(event, Final))
        if damage:
            raise damage[0]

    def close(self) -> None:
        self._scheduler.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
