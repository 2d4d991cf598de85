"""Scores files of annotations, such as `bedside extract` and `bedside expand` print, against a reference."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import astuple
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import AliasChoices, BaseModel, Field, NonNegativeInt, ValidationError

from bedside.errors import BedsideError
from bedside.files import parse_json_lines, read_text
from bedside.scoring.annotations import (
    NO_HEADING,
    Matches,
    Span,
    agreement,
    concept_accuracy,
    score_headings,
    shuffling_test,
    token_labels,
)
from bedside.scoring.corpus import Document, by_id, json_id, pair_documents
from bedside.scoring.report import missing_documents
from bedside.scoring.summary import Results, Table, p_value, summary_tables

CUI_LESS = "CUI-less"
_TOKEN = re.compile(r"\w+|[^\w\s]")


class _Heading(BaseModel):
    start: NonNegativeInt
    end: NonNegativeInt
    label: str


class _Form(BaseModel):
    text: str | None = None
    tokens: list[tuple[str, NonNegativeInt, NonNegativeInt, str]] | None = None
    spans: list[_Heading] | None = None

    def headings(self) -> list[Span]:
        if self.spans is not None:
            return [Span(span.start, span.end, span.label) for span in self.spans if span.label != NO_HEADING]
        runs = [list(run) for _, run in groupby(self.tokens or (), key=lambda token: token[3])]
        spans = [Span(run[0][1], run[-1][2], run[0][3]) for run in runs]
        return [span for span in spans if span.label != NO_HEADING]

    def token_offsets(self) -> list[tuple[int, int]]:
        if self.tokens is not None:
            return [(start, end) for _, start, end, _ in self.tokens]
        return [match.span() for match in _TOKEN.finditer(self.text or "")]


class _Concept(BaseModel):
    start: NonNegativeInt
    end: NonNegativeInt
    cui: str | None
    accepted: list[str | None] = []

    def span(self) -> Span:
        return Span(self.start, self.end, self.cui or CUI_LESS)


class _Concepts(BaseModel):
    concepts: Annotated[list[_Concept], Field(validation_alias=AliasChoices("concepts", "spans"))]


def score_forms(reference: Path, systems: Mapping[str, Path]) -> dict[str, Any]:
    """Ranked by macro F1. The shuffling test swaps whole documents."""
    documents, answers, missing = _read_all(reference, systems)
    truths = [_form(document, is_reference=True) for document in documents]
    tokens = [truth.token_offsets() for truth in truths]
    expected = [token_labels(*pair) for pair in zip(tokens, map(_Form.headings, truths), strict=True)]
    spans = {name: [_form(answer).headings() for answer in theirs] for name, theirs in answers.items()}
    found = {name: list(map(token_labels, tokens, theirs)) for name, theirs in spans.items()}
    # One list for all systems, so that their macro averages compare.
    headings = set(chain(*expected, *chain(*found.values())))
    results, counts = {}, {}
    for name, labels in found.items():
        scores = score_headings(chain(*expected), chain(*labels), headings)
        each = [
            score_headings(*pair, headings).headings.values() for pair in zip(expected, labels, strict=True)
        ]
        counts[name] = [list(chain(*map(astuple, matches))) for matches in each]
        results[name] = {
            "macro_f1": scores.macro_f1,
            "micro_f1": scores.micro.f1,
            "agreement": sum(map(agreement, map(_Form.headings, truths), spans[name]), Matches()).f1,
            "headings": {heading: _ratios(matches) for heading, matches in scores.headings.items()},
        }
    return {**_ranked(results, "macro_f1", counts, _macro_f1), "missing_by_system": missing}


def score_concepts(reference: Path, systems: Mapping[str, Path]) -> dict[str, Any]:
    """Ranked by strict accuracy. The shuffling test swaps single abbreviations."""
    documents, answers, missing = _read_all(reference, systems)
    truths = [sorted(_concepts(document), key=_Concept.span) for document in documents]
    expected = [[concept.span() for concept in concepts] for concepts in truths]
    accepted = [[cui or CUI_LESS for cui in (concept.cui, *concept.accepted)] for concept in chain(*truths)]
    results, right = {}, {}
    for name, theirs in answers.items():
        spans = [[concept.span() for concept in _concepts(answer)] for answer in theirs]
        found = list(chain(*map(_answers_at, expected, spans)))
        right[name] = [cui == cuis[0] for cuis, cui in zip(accepted, found, strict=True)]
        results[name] = {
            **concept_accuracy(accepted, found)._asdict(),
            "agreement": sum(map(agreement, expected, spans), Matches()).f1,
        }
    ranking = _ranked(results, "strict", right, lambda totals: float(totals[0]))
    return {"abbreviations": len(accepted), **ranking, "missing_by_system": missing}


def annotation_tables(results: Results) -> Iterator[Table]:
    names = {"macro_f1": "Macro F1", "micro_f1": "Micro F1", "strict": "Strict", "relaxed": "Relaxed"}
    measures = {key: name for key, name in names.items() if key in results["systems"][0]}
    measures["agreement"] = "Span agreement F1"
    for system in results["systems"]:
        if "headings" in system:
            rows = [
                [
                    heading,
                    *(f"{found[key]:.3f}" for key in ("precision", "recall", "f1")),
                    f"{found['tokens']:,}",
                ]
                for heading, found in system["headings"].items()
            ]
            yield Table(system["name"], ["Heading", "Precision", "Recall", "F1", "Tokens"], rows)
    rows = [[system["name"], *(f"{system[key]:.3f}" for key in measures)] for system in results["systems"]]
    yield Table("Systems, best first", ["System", *measures.values()], rows)
    if rows := [[pair["better"], pair["worse"], p_value(pair["p"])] for pair in results["neighbours"]]:
        yield Table("Random shuffling test", ["Better", "Worse", "p"], rows, text_columns=2)
    yield from summary_tables({"missing_by_system": results["missing_by_system"]})


def _read_all(
    reference: Path, systems: Mapping[str, Path]
) -> tuple[list[Document], dict[str, list[Document]], dict[str, Any]]:
    """A document that a system left out counts as one in which it found nothing."""
    documents = _read(reference)
    answers, missing = {}, {}
    for name, path in systems.items():
        pairing = pair_documents(documents, _read(path), count_missing=True)
        answers[name] = pairing.hypotheses
        missing[name] = missing_documents(pairing)
    return documents, answers, missing


def _read(path: Path) -> list[Document]:
    documents = []
    for number, record in parse_json_lines(read_text(path), str(path)):
        place = f"{path}, line {number}"
        documents.append(Document(json_id(record, place), "", place, record, "jsonl"))
    if not by_id(documents):
        raise BedsideError(f"{path} holds no documents.")
    return documents


def _form(document: Document, *, is_reference: bool = False) -> _Form:
    try:
        form = _Form.model_validate(document.columns or {"spans": []})
    except ValidationError as error:
        raise _invalid(document, error) from error
    if form.tokens:
        form.tokens.sort(key=lambda token: token[1])
    if form.tokens is None and (form.spans is None or (is_reference and form.text is None)):
        needs = "spans and text" if is_reference else "spans"
        raise BedsideError(f"{document.place}: needs tokens, or {needs}.")
    return form


def _concepts(document: Document) -> list[_Concept]:
    try:
        return _Concepts.model_validate(document.columns or {"concepts": []}).concepts
    except ValidationError as error:
        raise _invalid(document, error) from error


def _invalid(document: Document, error: ValidationError) -> BedsideError:
    first = error.errors()[0]
    return BedsideError(f"{document.place}: {'.'.join(map(str, first['loc']))}: {first['msg']}.")


def _answers_at(expected: list[Span], found: list[Span]) -> list[str | None]:
    """The id given to each expected span: by a span with the same ends, or else one that overlaps it."""
    exact = {span[:2]: span.label for span in found}
    places = [(span.start, span.end) for span in expected]
    return list(map(exact.get, places, token_labels(places, found)))


def _ratios(matches: Matches) -> dict[str, float]:
    return {
        "precision": matches.precision,
        "recall": matches.recall,
        "f1": matches.f1,
        "tokens": matches.support,
    }


def _macro_f1(totals: NDArray[np.float64]) -> float:
    right, spurious, missed = totals.reshape(-1, 3).T
    return float((2 * right / np.maximum(2 * right + spurious + missed, 1)).sum() / max(len(right), 1))


def _ranked(
    results: Mapping[str, Results],
    key: str,
    counts: Mapping[str, ArrayLike],
    measure: Callable[[NDArray[np.float64]], float],
) -> dict[str, Any]:
    ranked = sorted(results, key=lambda name: -results[name][key])
    return {
        "systems": [{"name": name, **results[name]} for name in ranked],
        "neighbours": [
            {"better": better, "worse": worse, "p": shuffling_test(counts[better], counts[worse], measure)}
            for better, worse in pairwise(ranked)
        ],
    }
