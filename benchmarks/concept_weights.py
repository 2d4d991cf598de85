"""Fits config/concepts/weights.toml to the development sentences, and prints those it gets wrong.

python benchmarks/concept_weights.py [--write]
"""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from bedside.language.concepts import Expander
from bedside.language.concepts.evidence import KINDS, Scores, probabilities
from bedside.language.concepts.inventory import FOLDER, Inventory
from bedside.language.lexicon import Lexicon
from bedside.settings import Locale

SENTENCES = Path(__file__).parent / "data" / "abbreviations-development.jsonl"
FOLDS = 5
SHRINKAGE = 1.5
# The sentences favour rare senses and tidy case, and seldom try the other two, so they cannot teach these.
FIXED = {"how_common": 1.0, "letter_case": 2.0, "cue_neighbours": 1.5, "spelt_out": 2.0}

Case = tuple[Scores, int]  # the evidence, and which reading is right


@cache
def expander(locale: Locale) -> Expander:
    return Expander(Inventory(locale), Lexicon(locale))


def fit(cases: list[Case]) -> Scores:
    """Conditional logistic regression. No kind of evidence may count against the reading that it fits."""
    spread = np.concatenate([evidence - evidence.mean(axis=0) for evidence, _ in cases]).std(axis=0)

    def loss(weights: Scores) -> tuple[float, Scores]:
        total, slope = SHRINKAGE * np.sum((weights * spread) ** 2), 2 * SHRINKAGE * weights * spread**2
        for evidence, right in cases:
            scores = evidence @ weights
            total += logsumexp(scores) - scores[right]
            slope += probabilities(scores) @ evidence - evidence[right]
        return total, slope

    bounds = [(FIXED.get(kind, 0), FIXED.get(kind)) for kind in KINDS]
    return minimize(loss, np.ones(len(KINDS)), jac=True, bounds=bounds).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    sentences = [json.loads(line) for line in SENTENCES.read_text("utf-8").splitlines()]
    cases, names = [], []
    for sentence in sentences:
        place = sentence["text"], sentence["start"], sentence["end"]
        readings, evidence = expander(sentence["locale"]).evidence_at(*place)
        names.append([reading.sense and reading.usage.name for reading in readings])
        cases.append((evidence, names[-1].index(sentence["expansion"])))

    wrong = 0
    for fold in range(FOLDS):
        weights = fit([case for index, case in enumerate(cases) if index % FOLDS != fold])
        for index in range(fold, len(cases), FOLDS):
            evidence, right = cases[index]
            chances = probabilities(evidence @ weights)
            if chances.argmax() != right:
                wrong += 1
                print(f"{sentences[index]['text']} -> {names[index][chances.argmax()]} {chances.max():.2f}")
    print(f"{len(cases) - wrong} of {len(cases)} right, cross-validated")

    lines = [f"{kind} = {weight:.2f}\n" for kind, weight in zip(KINDS, fit(cases), strict=True)]
    print(*lines, sep="")
    if arguments.write:
        heading = (
            "# The log odds that a unit of each kind of evidence adds. See benchmarks/concept_weights.py.\n"
        )
        (FOLDER / "weights.toml").write_text(heading + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
