"""Model files from the Hugging Face hub: the only network call that Bedside makes of its own accord."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError

from bedside.errors import BedsideError


class NoSuchFileError(BedsideError):
    """The repository exists, but has no file of that name."""


def fetch(repository: str, filename: str) -> Path:
    """The file's place in the per-user cache. Once it is there, the network is not touched."""
    try:
        cached = try_to_load_from_cache(repository, filename)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, filename))
    except RemoteEntryNotFoundError as error:
        raise NoSuchFileError(f"The model {repository} has no {filename}.") from error
    except Exception as error:  # The hub raises its own, its HTTP client's and the system's errors.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise BedsideError(
            f"Cannot download {filename} of the model {repository}: check its name and the network. ({cause})"
        ) from error
