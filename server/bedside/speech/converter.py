"""The process that converts a model: `python -m bedside.speech.converter FORM SOURCE TARGET`."""

import struct
import sys
from pathlib import Path

from safetensors import SafetensorError

from bedside.speech.conversion import convert
from bedside.speech.cpu.graphs import build


def main(form: str, source: Path, target: Path) -> None:
    try:
        if form == "onnx":
            build(source, target)
        else:
            convert(source, target, form)
    except KeyError as error:
        sys.exit(f"it lacks {error}")
    except (OSError, ValueError, SafetensorError, struct.error) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
