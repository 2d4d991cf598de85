from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.scoring.alignment import Operation, align
from bedside.scoring.lattice import Lattice, parse_trn, trn_line
from tests.scoring.sclite import sclite_counts, write_trn

WORDS = ["bed", "obs", "due", "no", "pain"]


def plain_text(random, longest):
    return " ".join(random.choices(WORDS, k=random.randint(0, longest)))


def branching_text(random, longest, depth=0):
    items = []
    for _ in range(random.randint(1 if depth else 0, longest)):
        if random.random() < 0.2 and depth < 2:
            choices = [branching_text(random, 2, depth + 1) for _ in range(random.randint(1, 3))]
            items.append("{ " + " / ".join(choices) + " }")
        else:
            items.append(random.choice([*WORDS, "@", "(no)", "(due)"]))
    return " ".join(items)


def assert_same_as_sclite(tmp_path, references, hypotheses, optional_words=False):
    files = write_trn(tmp_path / "ref", references), write_trn(tmp_path / "hyp", hypotheses)
    expected = sclite_counts(*files, *(["-D"] if optional_words else []))
    sides = [
        [parse_trn(text, str, optional_words=optional_words) for text in texts]
        for texts in (references, hypotheses)
    ]
    differing = [
        (references[number], hypotheses[number], counts, expected[f"s-{number}"])
        for number, counts in enumerate(align(*sides).counts().tolist())
        if counts != expected[f"s-{number}"]
    ]
    assert len(expected) == len(references)
    assert not differing


def test_ten_thousand_pairs_full_of_ties_are_counted_as_sclite_counts_them(tmp_path):
    random = Random(1)
    assert_same_as_sclite(tmp_path, *([plain_text(random, 30) for _ in range(10_000)] for _ in range(2)))


def test_pairs_of_very_different_lengths_are_counted_as_sclite_counts_them(tmp_path):
    random = Random(2)
    sides = ([plain_text(random, random.choice([1, 20, 1500])) for _ in range(30)] for _ in range(2))
    assert_same_as_sclite(tmp_path, *sides)


@pytest.mark.parametrize("optional_words", [False, True])
def test_alternations_on_both_sides_are_counted_as_sclite_counts_them(tmp_path, optional_words):
    random = Random(3)
    sides = ([branching_text(random, 14) for _ in range(3000)] for _ in range(2))
    assert_same_as_sclite(tmp_path, *sides, optional_words)


def test_odd_notation_is_read_as_sclite_reads_it(tmp_path):
    references = ["{bed/obs}due 120/80 }", r"no* pain;tag a\;b c\d", "{ bed / } due", "no\u00a0pain\tdue ;"]
    hypotheses = ["obs due 120 80", "no pain a cd", "due", "no pain due ;x"]
    assert_same_as_sclite(tmp_path, references, hypotheses)


@given(st.lists(st.tuples(*[st.lists(st.sampled_from(WORDS), max_size=12)] * 2), max_size=6))
def test_the_steps_spell_out_both_texts(pairs):
    sides = [[Lattice(" ".join(pair[side])) for pair in pairs] for side in range(2)]
    alignments = align(*sides)
    for number, (reference, hypothesis) in enumerate(pairs):
        steps = list(alignments.steps(number))
        assert [said for _, said, _ in steps if said] == reference
        assert [heard for _, _, heard in steps if heard] == hypothesis
        assert all((operation == Operation.CORRECT) == (said == heard) for operation, said, heard in steps)


def test_costs_too_large_for_sixteen_bits_do_not_wrap_round():
    assert align([Lattice("bed " * 12_000 + "due")], [Lattice("due")]).counts().tolist() == [
        [1, 0, 12_000, 0]
    ]


def test_a_pair_past_the_limit_is_refused():
    with pytest.raises(BedsideError, match="too long"):
        align([Lattice("bed " * 70_000 + "due")], [Lattice("obs " * 70_000 + "due")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{ bed / obs", "never closed"), ("{" * 30, "nested"), ("{ " + "bed " * 2000 + "}", "more than 1000")],
)
def test_broken_alternations_are_refused(text, cause):
    with pytest.raises(BedsideError, match=cause):
        parse_trn(text, str, optional_words=False)


def test_a_written_line_holds_no_notation_and_one_id():
    assert trn_line("** a;b {c}\n@", "", "bed 4 (copy)") == "a b c (bed_4_copy_)\n"
    assert trn_line("", "Ana Lee-Ng", "7f") == " (Ana_Lee_Ng-7f)\n"
