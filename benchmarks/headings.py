"""Measures the tagger of form headings on the NICTA handovers, and times it.

python benchmarks/headings.py DATA accuracy [--heard FILE]     # document-level cross-validation
python benchmarks/headings.py DATA adaptation                  # the gain from a hospital's own labels
python benchmarks/headings.py DATA speed

DATA is the folder of evaluation sets. FILE is the output of `bedside transcribe --json` for the
spoken handovers, whose files are named by id.
Every fourth handover was kept unread while the tagger and its packaged handovers were written.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from bedside.form.headings import Tagger
from bedside.form.headings.features import MODEL_FOLDER, Featurizer
from bedside.form.headings.tokens import sentences, tokenize
from bedside.language.lexicon import Lexicon
from bedside.scoring.annotations import Span
from bedside.settings import Settings
from bedside.training.form.examples import packaged_examples, read_examples
from bedside.training.form.fitting import fit, prepare
from bedside.training.form.validation import (
    FOLDS,
    cross_validation_taggers,
    score_spans,
    score_taggers,
    tag_live,
)


def on_written_text(spans, heard, written):
    """Moves spans from the recognised text to the written one, by aligning their characters."""
    places = [len(written)] * (len(heard) + 1)
    for _, start, end, written_start, written_end in Levenshtein.opcodes(heard.lower(), written.lower()):
        for offset in range(end - start):
            places[start + offset] = min(written_start + offset, written_end)
    moved = [Span(places[start], places[end - 1] + 1, label) for start, end, label in spans]
    return [span for span in moved if span.start < len(written)]


def without_marks(text):
    """Lower case, with no commas or full stops: the worst that a recogniser writes."""
    return " ".join(word.rstrip(",.") for word in text.lower().split())


def json_lines(path):
    return map(json.loads, path.read_text("utf-8").splitlines())


def report(name, examples, found):
    unread = slice(FOLDS - 1, None, FOLDS)
    every, kept = score_spans(examples, found), score_spans(examples[unread], found[unread])
    print(f"{name:34}{every.macro_f1:8.3f}{every.micro.f1:8.3f}{kept.macro_f1:14.3f}{kept.micro.f1:8.3f}")
    return every


def accuracy(path, transcripts):
    examples, packaged = read_examples(path), packaged_examples()
    featurizer = Featurizer(Lexicon("en-AU"))

    def tagged(taggers, texts=None):
        texts = texts or [example.text for example in examples]
        return [
            on_written_text(tag_live(tagger, text), text, example.text)
            for tagger, text, example in zip(taggers, texts, examples, strict=True)
        ]

    print(f"{'F1':34}{'macro':>8}{'micro':>8}{'unread macro':>14}{'micro':>8}")
    taggers = cross_validation_taggers(examples, featurizer, also=packaged)
    scores = report("written", examples, tagged(taggers))
    report("no capitals or punctuation", examples, tagged(taggers, [without_marks(e.text) for e in examples]))
    ids = [line["id"] for line in json_lines(path)]
    for transcript in transcripts:
        heard = {int(Path(line["file"]).stem): line["text"] for line in json_lines(transcript)}
        report(f"heard: {transcript.stem}", examples, tagged(taggers, [heard[number] for number in ids]))
    report("trained on NICTA alone", examples, tagged(cross_validation_taggers(examples, featurizer)))
    own = Tagger(featurizer, fit(prepare(packaged, featurizer)))
    report("trained on packaged alone", examples, tagged([own] * len(examples)))
    print()
    for heading, matches in scores.headings.items():
        print(f"{heading:52}{matches.f1:6.2f}{matches.support:6} tokens")


def adaptation(path):
    """NICTA plays the hospital. The weights to adapt have seen only the spoken-style packaged handovers."""
    examples = read_examples(path)
    featurizer = Featurizer(Lexicon("en-AU"))
    start = fit(prepare(read_examples(MODEL_FOLDER / "handovers" / "spoken.txt"), featurizer))
    unread = examples[FOLDS - 1 :: FOLDS]
    others = [example for example in examples if example not in unread]
    for count in (0, 10, 25, len(others)):
        weights = fit(prepare(others[:count], featurizer), start) if count else start
        scores = score_taggers(unread, [Tagger(featurizer, weights)] * len(unread))
        print(f"{count:3} handovers: macro F1 {scores.macro_f1:.3f}, micro F1 {scores.micro.f1:.3f}")


def speed(path):
    texts = [example.text for example in read_examples(path)]
    started = time.perf_counter()
    tagger = Tagger.load(Settings())
    print(f"load: {time.perf_counter() - started:.2f} s")

    whole = " ".join(texts)
    tokens = tokenize(whole)
    milliseconds = []
    for sentence in sentences([token.text for token in tokens]):
        start, end = tokens[sentence.start].start, tokens[sentence.stop - 1].end
        started = time.perf_counter()
        tagger.tag(whole[start:end], before=whole[:start])
        milliseconds.append(1000 * (time.perf_counter() - started))
    median, p99 = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=100)[-1]
    print(f"a sentence: median {median:.2f} ms, 99th percentile {p99:.2f} ms")

    # No text is repeated, since the tagger remembers its latest sentences.
    longest = " ".join(example.text for example in packaged_examples())
    for text in (longest[: len(longest) // 10], longest):
        tagger = Tagger.load(Settings())
        started = time.perf_counter()
        tagger.tag(text)
        print(f"{len(text.split()):,} words at once: {time.perf_counter() - started:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["accuracy", "adaptation", "speed"])
    parser.add_argument("--heard", type=Path, action="append", default=[])
    arguments = parser.parse_args()
    path = arguments.data / "nicta-handover" / "handovers.jsonl"
    if arguments.measure == "accuracy":
        accuracy(path, arguments.heard)
    else:
        {"adaptation": adaptation, "speed": speed}[arguments.measure](path)


if __name__ == "__main__":
    main()
