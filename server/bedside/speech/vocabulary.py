"""Text to Whisper's tokens and back."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from unicodedata import category

from faster_whisper.tokenizer import Tokenizer as WhisperTokenizer
from tokenizers import Tokenizer

from bedside.language.numbers import find_numbers

Tokens = tuple[int, ...]

ENGLISH_ONLY_END = 50_256  # multilingual models have one more text token
UNSPACED_LANGUAGES = frozenset({"ja", "lo", "my", "th", "yue", "zh"})


@cache  # Models of one family have the same tokenizer, and it takes tens of megabytes.
def _tokenizer(definition: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.encode_special_tokens = True  # A name typed as "<|endoftext|>" must stay text.
    return tokenizer


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = _tokenizer((folder / "tokenizer.json").read_bytes())
        self.end: int = WhisperTokenizer(self._tokenizer, multilingual=False).eot
        self.is_multilingual = self.end != ENGLISH_ONLY_END

    def knows(self, language: str) -> bool:
        if not self.is_multilingual:
            return language == "en"
        return len(language) <= 3 and self._tokenizer.token_to_id(f"<|{language}|>") is not None

    def encode(self, text: str) -> Tokens:
        """The tokens of text that follows a space, as every transcript does."""
        return tuple(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids) if text else ()

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def sound(self, token: int) -> str:
        """The same for tokens that are said alike, such as "Five", "five" and "5". Empty for punctuation."""
        text = "".join(letter for letter in self.decode([token]).lower() if category(letter)[0] not in "PZ")
        numbers = find_numbers(text)
        return numbers[0].figures if numbers and numbers[0].end - numbers[0].start == len(text) else text

    def opening(self, language: str, earlier: Tokens) -> Tokens:
        """What the decoder reads before the transcript: the earlier text, then its task."""
        whisper = self._for(language)
        task = (*whisper.sot_sequence, whisper.no_timestamps)
        return (whisper.sot_prev, *earlier, *task) if earlier else task

    def words(self, language: str, tokens: Tokens) -> list[Tokens]:
        """The tokens by word, or by whole character in a language without spaces.

        Punctuation stays with the word that it touches.
        """
        words: list[Tokens] = []
        unspaced = language in UNSPACED_LANGUAGES
        for text, piece in zip(*self._for(language).split_tokens_on_unicode(list(tokens)), strict=True):
            if words and not text.startswith(" ") and not (unspaced and text[:1].isalpha()):
                words[-1] += tuple(piece)
            else:
                words.append(tuple(piece))
        return words

    def _for(self, language: str) -> WhisperTokenizer:
        return WhisperTokenizer(self._tokenizer, self.is_multilingual, "transcribe", language)
