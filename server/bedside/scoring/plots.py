"""The geometry of the HTML page's plots. Both axes run from 0 to 100, with y downward as in SVG."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Point = tuple[float, float]
Ticks = list[tuple[float, str]]

HISTOGRAM_BINS = 20
_ZIPF_POINTS = 200
_LABEL_CHARACTERS = 17


@dataclass(frozen=True, slots=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    x_ticks: Ticks
    y_ticks: Ticks
    bars: list[tuple[float, float, float]] = field(default_factory=list)  # left, width, top
    lines: dict[str, list[Point]] = field(default_factory=dict)
    ranges: list[tuple[float, float, float, float]] = field(default_factory=list)  # y, low, middle, high


def error_histogram(rates: Sequence[float]) -> Plot:
    x_limit = min(_round_up(max(rates) * 100), 100)
    counts, _ = np.histogram(np.minimum(np.array(rates) * 100, x_limit), HISTOGRAM_BINS, (0, x_limit))
    y_limit = _round_up(counts.max())
    width = 100 / HISTOGRAM_BINS
    return Plot(
        "WER of each document",
        "WER, % (the last bar includes those over 100)" if max(rates) > 1 else "WER, %",
        "Documents",
        _ticks(x_limit),
        _upward(_ticks(y_limit)),
        bars=[(bar * width, width, 100 - 100 * count / y_limit) for bar, count in enumerate(counts.tolist())],
    )


def zipf_plot(corpora: Mapping[str, Counter[str]]) -> Plot:
    ordered = {name: sorted(words.values(), reverse=True) for name, words in corpora.items() if words}
    x_decades = _decades(max(map(len, ordered.values())))
    y_decades = _decades(max(counts[0] for counts in ordered.values()))
    lines = {}
    for name, counts in ordered.items():
        ranks = np.unique(np.geomspace(1, len(counts), _ZIPF_POINTS).round().astype(int)).tolist()
        lines[name] = [
            (100 * math.log10(rank) / x_decades, 100 - 100 * math.log10(counts[rank - 1]) / y_decades)
            for rank in ranks
        ]
    ticks = _log_ticks(x_decades), _upward(_log_ticks(y_decades))
    return Plot("Word frequency by rank (Zipf)", "Rank", "Occurrences", *ticks, lines=lines)


def interval_plot(systems: Sequence[Mapping[str, Any]]) -> Plot:
    ends = [system["interval"] or [system["wer"]] * 2 for system in systems]
    limit = _round_up(100 * max(high for _, high in ends))
    scale = 100 * 100 / limit
    rows = [100 * (number + 0.5) / len(systems) for number in range(len(systems))]
    return Plot(
        "WER with its 95% interval",
        "WER, %",
        "",
        _ticks(limit),
        [(y, _short(system["name"])) for y, system in zip(rows, systems, strict=True)],
        ranges=[
            (y, low * scale, system["wer"] * scale, high * scale)
            for y, (low, high), system in zip(rows, ends, systems, strict=True)
        ],
    )


def _short(name: str) -> str:
    """Names that are paths differ at their ends."""
    return name if len(name) <= _LABEL_CHARACTERS else "…" + name[1 - _LABEL_CHARACTERS :]


def _round_up(value: float) -> int:
    """An axis limit whose fifths are round whole numbers."""
    power: int = 10 ** max(math.floor(math.log10(max(value / 5, 1))), 0)
    return next(5 * step * power for step in (1, 2, 3, 4, 5, 10) if 5 * step * power >= value)


def _ticks(limit: int) -> Ticks:
    return [(20 * step, f"{limit * step // 5:,}") for step in range(6)]


def _decades(largest: int) -> int:
    return max(math.ceil(math.log10(largest)), 1)


def _log_ticks(decades: int) -> Ticks:
    return [(100 * power / decades, f"{10**power:,}") for power in range(decades + 1)]


def _upward(ticks: Ticks) -> Ticks:
    return [(100 - place, label) for place, label in ticks]
