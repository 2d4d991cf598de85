"""Tags a handover's words with the headings of the handover form."""

from bedside.form.headings.labels import Heading
from bedside.form.headings.tagger import Tagger

__all__ = ["Heading", "Tagger"]
