import json

import pytest

from bedside.scoring.comparison import compare_systems
from bedside.scoring.options import Options
from bedside.scoring.scores import score_pairs


def system(error_counts):
    return score_pairs(
        [("obs " * 20, "abs " * count + "obs " * (20 - count)) for count in error_counts], Options()
    )


def test_systems_are_ranked_and_only_a_steady_gap_is_significant():
    good = [1, 2, 1, 3, 2, 1, 2, 4]
    close = [2, 1, 2, 2, 3, 1, 3, 3]
    poor = [count + gap for gap, count in enumerate(close, 1)]
    results = compare_systems({"poor": system(poor), "good": system(good), "close": system(close)})
    assert [found["name"] for found in results["systems"]] == ["good", "close", "poor"]
    near, far = results["neighbours"]
    assert not near["significant"]
    assert near["interval"][0] < 0 < near["interval"][1]
    # All eight differences have one sign: two of the 256 ways to sign them are as extreme.
    assert far["wilcoxon"] == {"statistic": 0, "p": pytest.approx(2 / 256)}
    assert far["significant"]
    assert 0 < far["interval"][0] < far["difference"] == pytest.approx(36 / 160)
    assert far["shapiro_wilk"]["p"] > 0.05


@pytest.mark.parametrize("counts", [[1], [1, 1, 1, 1]])
def test_with_nothing_to_test_there_is_no_verdict(counts):
    results = compare_systems({"one": system(counts), "other": system(counts)})
    (pair,) = json.loads(json.dumps(results, allow_nan=False))["neighbours"]
    assert (pair["wilcoxon"], pair["shapiro_wilk"], pair["significant"]) == (None, None, False)
