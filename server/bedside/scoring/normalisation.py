"""What is set aside before words are compared: nothing, case and punctuation, or spelling too."""

import string
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

from bedside.scoring.options import Options

ARABIC_LETTER = regex.compile(r"\p{Arabic}")

_ASCII_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_ARABIC_FORMS = str.maketrans("أإآةى", "اااهي", "".join(map(chr, [*range(0x064B, 0x0660), 0x0670])))
# NFKC would turn 1½ into 11⁄2 and 10⁹ into 109.
_SAFE_FOR_NFKC = regex.compile(r"[^¼-¾⅐-⅞¹²³⁰⁴-⁹]+")
_SILENT = regex.compile(r"['’‘`ʼ\p{Cf}\p{Cs}\N{ARABIC TATWEEL}]")
_MARK = r"[^\P{P}%]"
_PUNCTUATION = regex.compile(_MARK)
_UNSPACED = r"[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}]"
_IN_A_NUMBER = r"(?<=\d)[.,:/-](?=\d)|(?<![\w.])[.-](?=\.?\d)"
_BY_UNSPACED_SCRIPT = regex.compile(rf"(?<={_UNSPACED}){_MARK}+|(?<!{_MARK}){_MARK}+(?={_UNSPACED})")
_OUTSIDE_NUMBERS = regex.compile(rf"(?!{_IN_A_NUMBER}){_MARK}")


def normaliser(options: Options) -> Callable[[str], str]:
    """Takes words with one space between them, and gives the same."""
    if options.normalise == "none":
        return str
    if options.normalise == "basic" or not options.may_be_in("en"):
        return basic
    from bedside.scoring.clinical_spelling import clinical

    return clinical


def fold_ascii_case(text: str) -> str:
    """By default sclite ignores the case of A to Z, and of no other letter."""
    return text.lower() if text.isascii() else text.translate(_ASCII_CASE)


def fold_arabic(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_ARABIC_FORMS)


def plain_characters(text: str) -> str:
    """One form for each character, with no apostrophes and nothing invisible. Case is kept."""
    if not text.isascii():
        text = _SAFE_FOR_NFKC.sub(lambda match: fold_arabic(match[0]), text).replace("−", "-")
    return _SILENT.sub("", text)


def basic(text: str) -> str:
    """Drops case and punctuation, except where that would change a number, as in 37.5 or -2."""
    return " ".join(filter(None, map(_basic_word, text.split())))


def basic_in_pieces(piece: str) -> str:
    """Nearly `basic`, but blind to neighbours, so that a text may be cut anywhere and joined again."""
    return _PUNCTUATION.sub(" ", plain_characters(piece).casefold())


@lru_cache(maxsize=200_000)
def _basic_word(word: str) -> str:
    word = _BY_UNSPACED_SCRIPT.sub("", plain_characters(word).casefold())
    return " ".join(_OUTSIDE_NUMBERS.sub(" ", word).split())
