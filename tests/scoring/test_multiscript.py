import json
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from bedside.errors import BedsideError
from bedside.scoring.multiscript import resolve_variants
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs

VARIANTS = [
    ("splint", "스플린트"),
    ("X-ray", "エックス線"),
    ("chest tube", "胸管"),
    ("Saline", "محلول ملحي"),
    ("1.5", "일 점 오"),
    ("15", "十五"),
    ("mL", "毫升"),
    ("%", "퍼센트"),
]
BETWEEN = ["", "", " ", "를 ", "。", ", ", "/", " 그리고 다시 ", "の後", " ثم "]


def tagged(variants, kind="MEDICAL"):
    return f"<{kind}>{','.join(variants)}</{kind}>"


def test_window_resolves_every_case_as_the_authors_do(evaluation_data):
    cases = [
        json.loads(line) for line in (evaluation_data / "multiscript/cases.jsonl").read_bytes().splitlines()
    ]
    assert cases
    for case in cases:
        modes = {kind.lower(): mode for kind, mode in case["modes"].items()}
        options = Options("none", "window", language=case["language"], **modes)
        assert score_pairs([(case["reference"], case["hypothesis"])], options).references == [
            case["resolved"]
        ]


@given(
    st.lists(st.tuples(st.sampled_from(VARIANTS), st.integers(0, 1), st.sampled_from(BETWEEN)), max_size=40),
    st.sampled_from(["none", "basic", "clinical"]),
)
def test_best_scores_any_perfect_choice_of_variants_as_zero(parts, normalise):
    reference = "".join(tagged(variants) + text for variants, _, text in parts)
    hypothesis = "".join(variants[choice] + text for variants, choice, text in parts)
    total = score_pairs([(reference, hypothesis)], Options(normalise)).total
    assert (total.errors, total.character_errors) == (0, 0)


def test_best_finds_what_trying_every_choice_finds():
    random = Random(4)

    def letters(longest):
        return "".join(random.choices("abc ", k=random.randint(1, longest)))

    def edits(text):
        words, heard = text.split(), hypothesis.split()
        return Levenshtein.distance(words, heard), Levenshtein.distance(" ".join(words), " ".join(heard))

    for _ in range(600):
        tags = [[letters(4).strip() or "a" for _ in range(2)] for _ in range(random.randint(1, 6))]
        texts = [letters(4) * random.randint(0, 1) for _ in tags]
        hypothesis = letters(30)
        reference = "".join(map(str.__add__, map(tagged, tags), texts))
        least = min(edits("".join(map(str.__add__, chosen, texts))) for chosen in product(*tags))
        assert edits(resolve_variants(reference, hypothesis, Options("none"))) == least


def test_window_loses_its_place_after_a_long_stretch_and_best_does_not():
    stretch = "밤새 잘 잤습니다 " * 8
    pair = stretch + tagged(("CT", "씨티")), stretch + "씨티"
    assert score_pairs([pair], Options(variants="window")).total.errors == 1
    assert score_pairs([pair], Options(variants="best")).total.errors == 0


def test_window_compares_arabic_without_its_marks():
    reference, hypothesis = tagged(("ab", "أَإِ")), "اا"
    assert resolve_variants(reference, hypothesis, Options(variants="window", language="ar")) == "أَإِ"
    assert resolve_variants(reference, hypothesis, Options(variants="window", language="ko")) == "ab"


@pytest.mark.parametrize("rule", ["best", "window"])
def test_each_kind_of_tag_follows_its_own_mode_and_a_tie_goes_to_the_original(rule):
    reference = " ".join([tagged("ab"), tagged(("1,000", "천"), "NUMBER"), tagged("cd", "UNIT"), tagged("e")])
    options = Options(variants=rule, medical="target", number="original")
    assert resolve_variants(reference, "", options) == "b 1,000 c e"


def test_speaker_tags_are_no_words():
    scores = score_pairs([("[doctor] any pain[guest_family2]no", "any pain no")], Options("none"))
    assert scores.references == ["any pain no"]


@pytest.mark.parametrize("reference", ["<UNIT>a,b", "<UNIT>a,b</NUMBER>", "<UNIT>a,<UNIT>b</UNIT></UNIT>"])
def test_a_broken_tag_is_refused(reference):
    with pytest.raises(BedsideError, match="no partner"):
        score_pairs([(reference, "a")], Options())
