"""The small closed classes of words that several rules need to know, and what counts as a word."""

import re
import unicodedata

WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)*")


def word_list(listed: str) -> list[str]:
    return listed.split()


def word_set(listed: str) -> frozenset[str]:
    """The words of a list, in which an underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in listed.split())


TITLES = word_set("dr doctor mr mister mrs missus ms miss mx prof professor sir dame sister")

NEGATIONS = word_set(
    "no not nil non none never nor neither without nothing cannot negative denies denied deny"
)

SIDES = word_set("left right bilateral bilaterally unilateral both upper lower")

ROUTES = word_set(
    """oral orally po iv ivi intravenous intravenously im imi intramuscular intramuscularly sc sq subcut
    subq subcutaneous subcutaneously sl sublingual sublingually buccal pr rectal rectally pv vaginal
    vaginally topical topically transdermal inhaled nebulised nebulized intranasal intrathecal
    intradermal epidural ng nasogastric peg enteral parenteral"""
)

FREQUENCIES = word_set(
    """od bd bid tds tid qid qds qd qod prn stat mane nocte daily nightly hourly weekly fortnightly monthly
    once twice"""
)

FORMULATIONS = word_set(
    """tablet tablets capsule capsules patch patches syrup liquid elixir suspension cream ointment gel
    drops spray wafer injection infusion suppository depot forte sr xr mr cr er ir xl la ec modified
    sustained extended immediate controlled"""
)

# What a speaker says, and the mark that it stands for.
COMMANDS = {
    "full stop": ".",
    "fullstop": ".",
    "period": ".",
    "comma": ",",
    "question mark": "?",
    "exclamation mark": "!",
    "exclamation point": "!",
    "semicolon": ";",
    "semi colon": ";",
    "colon": ":",
    "hyphen": "-",
    "slash": "/",
    "forward slash": "/",
    "open bracket": "(",
    "open brackets": "(",
    "open parenthesis": "(",
    "open parentheses": "(",
    "close bracket": ")",
    "close brackets": ")",
    "closed bracket": ")",
    "close parenthesis": ")",
    "close parentheses": ")",
    "new line": "\n",
    "newline": "\n",
    "next line": "\n",
    "new paragraph": "\n\n",
    "next paragraph": "\n\n",
}


def term_key(term: str) -> str:
    """A term without its case, accents, apostrophes and hyphens: the form in which it is looked up."""
    if term.isascii() and term.isalnum():
        return term.lower()
    if term.isascii():
        return " ".join(WORD.findall(term.lower())).replace("'", "")
    letters = (c for c in unicodedata.normalize("NFKD", term.casefold()) if not unicodedata.combining(c))
    return re.sub("['’]", "", " ".join(WORD.findall("".join(letters))))
