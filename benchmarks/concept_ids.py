"""Checks every packaged UMLS id against public tables, or looks one up in them.

    python benchmarks/concept_ids.py TABLES            # exits 1 if an id is not borne out
    python benchmarks/concept_ids.py TABLES "a name"   # the ids that the tables give a name

TABLES holds the files named in `read_tables`. An id is borne out when every source named beside it
gives that id to the sense's own name, or to one of the labels under which it was looked up.
"""

import argparse
import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bedside.language.phrases import term_key
from bedside.language.spelling import respell
from bedside.resources import CONFIG
from bedside.tables import read_rows

Index = dict[str, dict[str, set[str]]]  # label, then id, then the sources that join them


def label_key(label: str) -> str:
    return term_key(respell(label, "en-US"))


def read_tables(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Each source, label and id."""

    def rows(name: str) -> Iterator[dict[str, str]]:
        lines = (folder / name).read_text("utf-8", errors="replace").splitlines()
        return csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")

    for row in rows("do_umls.tsv"):
        yield "Disease Ontology", row["label"], row["cui"]
    for row in rows("mondo_exactmatch_umls.sssom.tsv"):
        yield "Mondo", row["subject_label"], row["object_id"]
    for row in rows("focus_cui.tsv"):
        yield "MedQuAD", row["focus"], row["cuis"]
    for row in rows("drug_cui.tsv"):
        yield "DrugCentral", row["inn"], row["cui"]
    for name in ("vanderbilt_clinic_notes.txt", "vanderbilt_discharge_sums.txt"):
        for row in rows(name):
            yield "Vanderbilt", row["sense"], row["CUI"]


def build_index(folder: Path) -> Index:
    index: Index = defaultdict(lambda: defaultdict(set))
    for source, label, ids in read_tables(folder):
        for cui in re.findall(r"C\d{7}", (ids or "").upper()):
            index[label_key(label)][cui].add(source)
    return index


def faults(index: Index, ids_file: Path) -> Iterator[str]:
    for row in read_rows(ids_file, ["name", "cui", "source"], optional=["looked_up_as"]):
        labels = [row["name"], *row["looked_up_as"].split("; ")]
        found = {source for label in labels for source in index[label_key(label)].get(row["cui"], ())}
        for source in set(row["source"].split(", ")) - found:
            yield f"{row.place}: {source or 'no source'} does not give {row['cui']} to {row['name']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("name", nargs="?")
    parser.add_argument("--ids", type=Path, default=CONFIG / "concepts" / "ids.tsv")
    arguments = parser.parse_args()
    index = build_index(arguments.tables)
    if arguments.name:
        for cui, sources in index[label_key(arguments.name)].items():
            print(cui, ", ".join(sorted(sources)), sep="\t")
        return
    found = list(faults(index, arguments.ids))
    rows = read_rows(arguments.ids, ["source"])
    agreed = sum(", " in row["source"] for row in rows)
    print(*found, f"{len(rows)} ids, {agreed} from two or more tables, {len(found)} faults", sep="\n")
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main()
