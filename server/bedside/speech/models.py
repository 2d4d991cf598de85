"""Finds a model by hub name or folder, and keeps one converted copy of it in the cache."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from bedside.errors import BedsideError
from bedside.hub import NoSuchFileError, fetch
from bedside.resources import cache_folder

TRANSFORMERS_FILES = ("generation_config.json", "model.safetensors")


def hub_name(model: str) -> str:
    """`small.en` is short for `openai/whisper-small.en`."""
    return model if "/" in model else f"openai/whisper-{model.removeprefix('whisper-')}"


def is_ready(model: str, quantization: str) -> bool:
    """Whether the model loads with no download or conversion."""
    return _is_converted(Path(model).expanduser()) or _is_converted(_cached_copy(model, quantization))


def prepare(model: str, quantization: str) -> Path:
    """A folder that CTranslate2 can load. Downloads and converts if this was not done before."""
    folder = Path(model).expanduser()
    if _is_converted(folder):
        return folder
    target = _cached_copy(model, quantization)
    if _is_converted(target):
        return target
    if not folder.is_dir():
        if folder.is_absolute() or model.startswith(".") or folder.exists():
            raise BedsideError(f"There is no model folder at {model}.")
        folder = _download(hub_name(model))
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not _is_converted(target):
            # The model takes its name only when whole, so an interruption leaves nothing half done.
            unfinished = Path(f"{target}.unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            if _is_converted(folder):
                shutil.copytree(folder, unfinished)
            else:
                _convert(model, folder, unfinished, quantization)
            shutil.rmtree(target, ignore_errors=True)
            unfinished.rename(target)
    return target


def _is_converted(folder: Path) -> bool:
    return (folder / "model.bin").is_file()


def _cached_copy(model: str, quantization: str) -> Path:
    folder = Path(model).expanduser().resolve()
    if folder.is_dir():
        # Weights trained again into the same folder are a new model.
        files = sorted((str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in folder.glob("*.safetensors"))
        name = f"{folder.name}-{hashlib.sha256(repr(files).encode()).hexdigest()[:12]}"
    else:
        name = hub_name(model).replace("/", "--")
    return cache_folder() / "models" / f"{name}-{quantization}"


def _download(repository: str) -> Path:
    folder = fetch(repository, "config.json").parent
    fetch(repository, "tokenizer.json")
    if "model_type" in (folder / "config.json").read_text("utf-8"):
        for name in TRANSFORMERS_FILES:
            fetch(repository, name)
    else:
        try:
            fetch(repository, "vocabulary.json")
        except NoSuchFileError:
            fetch(repository, "vocabulary.txt")
        fetch(repository, "model.bin")
    return folder


def _convert(model: str, source: Path, target: Path, quantization: str) -> None:
    needed = ("config.json", "tokenizer.json", "generation_config.json", "model*.safetensors")
    if missing := [name for name in needed if not any(source.glob(name))]:
        raise BedsideError(f"{model} is not a Whisper model: it has no {missing[0]}.")
    print(f"Converting {model}; this happens once.", file=sys.stderr)
    target.mkdir()
    # A process of its own gives back the gigabytes that the unquantised weights take.
    command = [sys.executable, "-m", "bedside.speech.conversion", source, target, quantization]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or "it was killed, perhaps for want of memory"
        raise BedsideError(f"Cannot convert the model {model}: {cause}")
