"""Senses chosen, short forms covered and time taken by the expander.

    python benchmarks/concepts.py senses SENTENCES.jsonl [--errors]
    python benchmarks/concepts.py coverage EVALUATION_DATA
    python benchmarks/concepts.py speed SENTENCES.jsonl

A sentence has `text`, `start`, `end`, `locale`, `ambiguous` and `senses`, the accepted names of its sense.
"""

import argparse
import json
import re
import time
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bedside.language.concepts import Concept, Expander
from bedside.language.concepts.inventory import Inventory, form_key
from bedside.language.concepts.passage import stem
from bedside.language.lexicon import Lexicon
from bedside.language.phrases import term_key
from bedside.language.spelling import respell
from bedside.settings import Locale

Sentence = dict[str, Any]

# A short form in the handovers is a word with two capitals, or one of these, which a model picked out.
SHORTENED_WORDS = """
    abdo abs adls bgls bloods bp chemo ecg echo hr hrs hypos medchart meds mets minimental mls nebs neuro
    nitros obs orals physic physio preop prn psyche resus sats stat thurs vanc xray yr yrs
"""
HANDOVER_WORD = re.compile(r"[A-Za-z]+")


@cache
def expander(locale: Locale) -> Expander:
    return Expander(Inventory(locale), Lexicon(locale))


def read_lines(path: Path) -> list[Sentence]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def name_key(name: str) -> frozenset[str]:
    """A name without its spelling, endings or word order."""
    return frozenset(map(stem, term_key(respell(name, "en-US")).split()))


def found_unaided(sentence: Sentence) -> Concept | None:
    concepts = expander(sentence["locale"]).expand(sentence["text"])
    return next(
        (one for one in concepts if one.start < sentence["end"] and sentence["start"] < one.end), None
    )


def found_at_span(sentence: Sentence) -> Concept:
    span = sentence["start"], sentence["end"]
    return expander(sentence["locale"]).expand(sentence["text"], spans=[span])[0]


def short_form(sentence: Sentence) -> str:
    return form_key(sentence["text"][sentence["start"] : sentence["end"]])


def majority_sense(sentence: Sentence) -> str | None:
    """The inventory's commonest sense in the sentence's locale, whatever the sentence says."""
    readings = expander(sentence["locale"]).inventory.readings
    key = short_form(sentence)
    senses = [one for one in readings.get(key) or readings.get(key.removesuffix("s"), []) if one.sense]
    return max(senses, key=lambda one: one.weight).usage.name if senses else found_at_span(sentence).expansion


def is_right(name: str | None, sentence: Sentence) -> bool:
    return name is not None and name_key(name) in map(name_key, sentence["senses"])


def senses(path: Path, show_errors: bool) -> None:
    sentences = read_lines(path)
    unaided = [found_unaided(sentence) for sentence in sentences]
    answers = {
        "found unaided": [concept and concept.expansion for concept in unaided],
        "span given": [found_at_span(sentence).expansion for sentence in sentences],
        "majority sense": [majority_sense(sentence) for sentence in sentences],
    }
    ambiguous = np.array([sentence["ambiguous"] for sentence in sentences])
    print(f"{len(sentences)} sentences, {ambiguous.sum()} ambiguous")
    print(f"{'% right':<16}{'all':>7}{'ambiguous':>11}{'others':>8}")
    for method, names in answers.items():
        right = np.array([is_right(*pair) for pair in zip(names, sentences, strict=True)])
        shares = [100 * part.mean() for part in (right, right[ambiguous], right[~ambiguous])]
        print("{:<16}{:>7.1f}{:>11.1f}{:>8.1f}".format(method, *shares))

    outcomes = Counter()
    for concept, sentence in zip(unaided, sentences, strict=True):
        state = "not found" if concept is None else "undecided" if concept.ambiguous else "decided"
        right = is_right(concept and concept.expansion, sentence)
        outcomes[f"{state} and {'right' if right else 'wrong'}"] += 1
        if show_errors and not right:
            print(f"{state}: {concept and concept.expansion} | {sentence['senses']} | {sentence['text']}")
    print(*(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())), sep="; ")


def coverage(folder: Path) -> None:
    seen, missed = Counter(), Counter()
    for handover in read_lines(folder / "nicta-handover" / "handovers.jsonl"):
        concepts = expander("en-AU").expand(handover["text"])
        for word in HANDOVER_WORD.finditer(handover["text"]):
            if re.match("[A-Z]{2}", word[0]) or word[0].lower() in SHORTENED_WORDS.split():
                seen[word[0].lower()] += 1
                missed[word[0].lower()] += not any(one.start <= word.start() < one.end for one in concepts)
    missed = +missed
    print(f"{1 - missed.total() / seen.total():.1%} of {seen.total()} occurrences")
    print(f"{1 - len(missed) / len(seen):.1%} of {len(seen)} distinct short forms; missed:", *missed)


def speed(path: Path) -> None:
    texts = [sentence["text"] for sentence in read_lines(path)]
    for characters in (0, 2_000, 200_000):
        fresh = Expander(Inventory("en-AU"), Lexicon("en-AU"))  # so that no word is remembered
        earlier = (" ".join(texts) * 20)[:characters]
        times_ms = []
        for text in texts:
            started = time.perf_counter()
            fresh.expand(text, context=earlier)
            times_ms.append(1000 * (time.perf_counter() - started))
            earlier = f"{earlier} {text}"[-characters:] if characters else ""
        print(
            f"after {characters:,} characters: mean {np.mean(times_ms):.1f} ms, "
            f"95th percentile {np.percentile(times_ms, 95):.1f} ms, most {max(times_ms):.1f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["senses", "coverage", "speed"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each sentence that is wrong")
    arguments = parser.parse_args()
    if arguments.measure == "senses":
        senses(arguments.path, arguments.errors)
    else:
        {"coverage": coverage, "speed": speed}[arguments.measure](arguments.path)


if __name__ == "__main__":
    main()
