"""The Greek and Latin parts of medical words. No word list holds every word that they can build."""

import re
from collections.abc import Callable
from functools import lru_cache

from bedside.language.phrases import word_list
from bedside.language.spelling import respell

_ROOTS = word_list(
    """abdomino acro adeno adreno angio aorto arterio arthro athero atrio broncho carcino cardio cerebro
    cervico chole chondro colo cortico costo cranio cysto cyto dermato duodeno electro encephalo entero
    erythro fibro gastro glomerulo gluco glyco granulo haemato haemo hemato hemo hepato histo hydro
    hystero ileo ilio immuno laryngo leuco leuko lipo lumbo lympho meningo muco musculo myelo myo naso
    nephro neuro oculo oesophago esophago oro osteo oto pancreato pharyngo phlebo pleuro pneumo pyelo
    radio recto reno retino sacro sino spleno sterno thoraco thrombo thyro tracheo uretero urethro uro
    utero vaso veno ventriculo vesico"""
)
_PREFIXES = word_list(
    """hyper hypo intra inter extra infra supra sub peri para endo ecto exo epi retro trans ante anti pre
    post brady tachy micro macro poly oligo hemi mono multi pan pseudo dys non un de re bi uni mid neo
    over under"""
)
_ENDINGS = word_list(
    """itis osis oses iasis aemia emia aemic emic ectomy ostomy otomy plasty pexy oscopy oscopic ography
    ogram opathy opathies openia oplasia otrophy omegaly algia uria rrhoea rrhea rrhage rrhagia plegia
    paresis ocyte ocytes ocytic oblast oblasts oclast olysis olytic ogenesis centesis coccus cocci ergic
    thelium thelial oma omas ocele ophilic kinase"""
)
_INFLECTIONS = word_list(
    "s es d ed ing ly ally al ic ous ity ness less er ers ive ation ations ised ized able"
)
_GRAMMATICAL = frozenset(
    [
        "",
        *_INFLECTIONS,
        *word_list("e a ae i us um on y ies ied ia is ion ions ive ant ent ance ence ary ar"),
    ]
)

# Parts that sound alike and mean different things. Mending never trades one for another.
_CONTRASTS = [
    re.compile(pattern)
    for pattern in (
        r"(hyper|hypo|brady|tachy|micro|macro|normo)",
        r"^(intra|inter|extra|infra|supra|sub|ante|anti|pre|post|peri|para|endo|ecto|exo|epi|uni|bi|hemi|tri)",
        r"^(abd|add|aff|eff|inv|ev|int|ext|ins|exp|inc|dec|ing)",
        r"(ectom|ostom|otom|oscop|oplast|itis|osis)",
        r"(phas|phag|plas|pleg|phon|phor|pnoe|pne)(?:ia|ic|a)$",
    )
]
_MEDICAL = re.compile(
    rf"^(?:{'|'.join(_ROOTS)}|hyper|hypo|intra|supra|peri|endo).{{5}}|.{{4}}(?:{'|'.join(_ENDINGS)})$"
)
_BARE_ENDINGS = frozenset(ending.lstrip("o") for ending in _ENDINGS)
_FRONT_PARTS = (*_ROOTS, *_PREFIXES)
_WELL_FORMED = re.compile(r"(?:ic|ate|ase|ing|ous|oid|ity|ism|ize|ical|philia|glia|[lnrt]o)$")
_SHORTEST_STEM = 5


def looks_medical(word: str) -> bool:
    return _MEDICAL.search(word) is not None


def contrast(heard: str, meant: str) -> bool:
    """Whether the words differ as intra- from inter-, or as -ectomy from -ostomy."""
    for pattern in _CONTRASTS:
        one, other = pattern.search(heard), pattern.search(meant)
        if one and other and one[1].replace("oe", "e") != other[1].replace("oe", "e"):
            return True
    return False


def opposite_of(word: str) -> str:
    """The word with hyper for hypo, and hypo for hyper."""
    return re.sub("(?<=[Hh]yp)(er|o)", lambda match: "o" if match[1] == "er" else "er", word, count=1)


def is_built_of_known_parts(word: str, is_known: Callable[[str], bool], parts_left: int = 2) -> bool:
    """Whether it is a known word with regular parts added, as "hepatorenal" or "unwitnessed" is."""
    stems = [word.removesuffix(ending) for ending in _INFLECTIONS if word.endswith(ending)]
    if any(len(stem) >= _SHORTEST_STEM and is_known(stem) for stem in stems):
        return True
    if any(
        word.startswith(root[:-1]) and word[len(root) - 1 :].lstrip("o") in _BARE_ENDINGS for root in _ROOTS
    ):
        return True
    rests = [word.removeprefix(part) for part in _FRONT_PARTS if parts_left and word.startswith(part)]
    return any(
        len(rest) >= _SHORTEST_STEM
        and (is_known(rest) or is_built_of_known_parts(rest, is_known, parts_left - 1))
        for rest in rests
    )


def same_stem(one: str, other: str) -> bool:
    """Whether they are one word but for its locale's spelling or a grammatical ending."""
    return not _stems(one).isdisjoint(_stems(other))


def changes_the_ending(heard: str, meant: str) -> bool:
    """Whether a word that ends as medical words do, and so may be right, would get another ending."""
    ending = _WELL_FORMED.search(respell(heard, "en-US"))
    return ending is not None and not respell(meant, "en-US").endswith(ending[0])


@lru_cache(maxsize=4096)
def _stems(word: str) -> frozenset[str]:
    word = respell(word, "en-US")
    stems = (word.removesuffix(ending) for ending in _GRAMMATICAL)
    return frozenset(stem for stem in stems if len(stem) > 2 or stem == word)
