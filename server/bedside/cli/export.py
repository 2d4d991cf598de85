"""`bedside export`"""

import sys
from typing import Annotated, Literal

import typer

from bedside.cli import _scoring as shared
from bedside.cli._options import ConfigOption, DataOption, load_settings
from bedside.scoring.options import Options, Truth


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    ids: shared.HandoverIds = None,
    text: Annotated[
        Literal["corrected", "raw", "reference"], typer.Option(help="Which text of each handover to print.")
    ] = "corrected",
    against: Annotated[
        Truth | None,
        typer.Option(help="Print only handovers that have this reference. Default for references: attached."),
    ] = None,
    ward: shared.WardOption = None,
    normalise: shared.NormaliseOption = "basic",
    data: DataOption = None,
    config: ConfigOption = None,
) -> None:
    """Print stored handovers as TRN, which sclite reads."""
    from bedside.records.audit import console_actor
    from bedside.records.store import Records
    from bedside.scoring.lattice import trn_line
    from bedside.scoring.report import before_correction
    from bedside.scoring.scores import score_documents
    from bedside.service.evaluation import pair_handovers, record_use, select_handovers

    truth = against or ("attached" if text == "reference" else None)
    with Records.open(load_settings(config, data=data), create=False) as records:
        pairing = pair_handovers(records, select_handovers(records, ids or [], ward), truth)
        record_use(records, pairing.references, console_actor(), "exported")
    hypotheses = before_correction(pairing.hypotheses) if text == "raw" else pairing.hypotheses
    scores = score_documents(pairing.references, hypotheses, Options(normalise))
    texts = scores.references if text == "reference" else scores.hypotheses
    for words, document in zip(texts, pairing.references, strict=True):
        sys.stdout.buffer.write(trn_line(words, document.columns["speaker"], document.id).encode())
    shared.warn_of_left_out(pairing)
