"""Runs NIST's sclite, the judge of the aligner."""

import re
import shutil
import subprocess

import pytest


def write_trn(path, texts):
    path.write_text("".join(f"{text} (s-{number})\n" for number, text in enumerate(texts)), encoding="utf-8")
    return path


def sclite_counts(reference, hypothesis, *flags):
    """Correct, substituted, deleted and inserted words, by lower-case id."""
    if not shutil.which("sctk"):
        pytest.skip("sclite is absent: install Debian's sctk")
    command = ["sctk", "sclite", "-r", reference, "trn", "-h", hypothesis, "trn", "-i", "spu_id"]
    report = subprocess.run(
        [*command, *flags, "-o", "pralign", "stdout"], capture_output=True, check=True, errors="replace"
    ).stdout
    found = re.findall(r"^id: \((.*)\)\nScores: \(#C #S #D #I\) (.*)$", report, re.MULTILINE)
    return {name: [int(count) for count in counts.split()] for name, counts in found}
