"""Ranks systems on the same documents, and tests each against the next, as CLEF eHealth 2015 did."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from bedside.errors import BedsideError
from bedside.scoring.analysis import document_rates, percentages, spread
from bedside.scoring.scores import Scores

SIGNIFICANCE = 0.05
RESAMPLES = 2000
_RESAMPLES_AT_ONCE = 100

_Numbers = NDArray[Any]


def compare_systems(systems: Mapping[str, Scores]) -> dict[str, Any]:
    """A test or an interval is None where there are too few documents, or nothing varies."""
    if any(scores.total.words == 0 for scores in systems.values()):
        raise BedsideError("The references hold no words, so nothing can be ranked.")
    ranked = sorted(systems, key=lambda name: systems[name].total.wer or 0)
    return {
        "systems": [{"name": name, **_describe(systems[name])} for name in ranked],
        "neighbours": [
            {"better": better, "worse": worse, **_contrast(systems[better], systems[worse])}
            for better, worse in pairwise(ranked)
        ],
    }


def _describe(scores: Scores) -> dict[str, Any]:
    rates = document_rates(scores)
    return {
        **scores.total.as_dict(),
        "percentages": percentages(scores.total),
        "per_document": spread(rates),
        "interval": _interval([scores.error_counts, scores.word_counts], _rate),
        "shapiro_wilk": _normality(np.array(rates)),
    }


def _contrast(better: Scores, worse: Scores) -> dict[str, Any]:
    counts = [better.error_counts, better.word_counts, worse.error_counts, worse.word_counts]
    rates = [errors / np.maximum(words, 1) for errors, words in (counts[:2], counts[2:])]
    # Rounded, so that equal differences tie in the ranking.
    differences = (rates[1] - rates[0])[(better.word_counts > 0) & (worse.word_counts > 0)].round(12)
    wilcoxon = _outcome(stats.wilcoxon(differences)) if differences.any() else None
    return {
        "difference": float(_rate_difference(*counts, axis=0)),
        "interval": _interval(counts, _rate_difference),
        "shapiro_wilk": _normality(differences),
        "wilcoxon": wilcoxon,
        "significant": wilcoxon is not None and wilcoxon["p"] < SIGNIFICANCE,
    }


def _rate(errors: _Numbers, words: _Numbers, axis: int) -> Any:
    return errors.sum(axis) / np.maximum(words.sum(axis), 1)


def _rate_difference(*counts: _Numbers, axis: int) -> Any:
    return _rate(counts[2], counts[3], axis) - _rate(counts[0], counts[1], axis)


def _interval(counts: Sequence[_Numbers], statistic: Callable[..., Any]) -> list[float] | None:
    """The 95% percentile interval from resampling whole documents, with a fixed seed."""
    if len(counts[0]) < 2:
        return None
    low, high = stats.bootstrap(
        counts,
        statistic,
        paired=True,
        vectorized=True,
        n_resamples=RESAMPLES,
        batch=_RESAMPLES_AT_ONCE,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return [float(low), float(high)]


def _normality(values: _Numbers) -> dict[str, float] | None:
    if len(values) < 3 or np.ptp(values) == 0:
        return None
    with warnings.catch_warnings():
        # Above 5,000 documents the p-value is approximate, as the manual says.
        warnings.filterwarnings("ignore", message=".*N > 5000")
        return _outcome(stats.shapiro(values))


def _outcome(result: Any) -> dict[str, float]:
    return {"statistic": float(result.statistic), "p": float(result.pvalue)}
