"""How many labelled sentences the form charts exactly, and whether a wrong number goes unflagged.

python benchmarks/form_values.py benchmarks/data/values.jsonl [--errors]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from bedside.files import parse_json_lines, read_text
from bedside.form.reader import FormReader
from bedside.language.lexicon import Lexicon
from bedside.settings import Settings

Json = dict[str, Any]

# The sets label these kinds, and not consciousness, air or oxygen, FiO2 or height.
LABELLED_KINDS = {
    "heart_rate",
    "respiratory_rate",
    "systolic_bp",
    "diastolic_bp",
    "temperature",
    "spo2",
    "oxygen_flow",
    "blood_glucose",
    "pain",
    "gcs",
    "weight",
}
MEDICATION_KEYS = ("dose", "unit", "route", "frequency", "status")


def substance(name: str, lexicon: Lexicon) -> str:
    """A brand and its ingredients count as one name."""
    drug = lexicon.drug(name)
    return " + ".join(drug.ingredients) if drug else name.lower()


def charted(form: Json, lexicon: Lexicon) -> Counter[tuple[Any, ...]]:
    return Counter(
        [(one["kind"], one["value"]) for one in form["observations"] if one["kind"] in LABELLED_KINDS]
        + [(substance(one["name"], lexicon), *map(one.get, MEDICATION_KEYS)) for one in form["medications"]]
        + [("allergy", substance(one["substance"], lexicon)) for one in form["allergies"]]
    )


def wrong_numbers(form: Json, labels: Json, lexicon: Lexicon) -> list[Json]:
    """The observations and doses that were charted with a number that the labels do not give them."""
    values = {(one["kind"], one["value"]) for one in labels["observations"]}
    doses = {(substance(one["name"], lexicon), one["dose"], one["unit"]) for one in labels["medications"]}
    return [
        one
        for one in form["observations"]
        if one["kind"] in LABELLED_KINDS and (one["kind"], one["value"]) not in values
    ] + [
        one
        for one in form["medications"]
        if one["dose"] is not None
        and (substance(one["name"], lexicon), one["dose"], one["unit"]) not in doses
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--errors", action="store_true", help="show each sentence that is not exact")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as no_ward:
        settings = Settings(data=Path(no_ward))
        reader, lexicon = FormReader.load(settings), Lexicon(settings.locale)
    cases = [case for _, case in parse_json_lines(read_text(arguments.sentences), str(arguments.sentences))]
    exact = flagged = unflagged = 0
    for case in cases:
        form = reader.extract(case["text"])
        found, expected = charted(form, lexicon), charted(case, lexicon)
        wrong = wrong_numbers(form, case, lexicon)
        exact += found == expected
        flagged += sum(bool(one["flags"]) for one in wrong)
        unflagged += sum(not one["flags"] for one in wrong)
        if arguments.errors and found != expected:
            print(f"{case['text']}\n  missed {list(expected - found)}\n  extra  {list(found - expected)}")
    print(f"Charted exactly: {exact} of {len(cases)} ({exact / len(cases):.1%})")
    print(f"Wrong numbers: {unflagged} unflagged, {flagged} flagged")


if __name__ == "__main__":
    main()
