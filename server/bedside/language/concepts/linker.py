"""scispaCy, with the `umls` extra: linking by resemblance, and short forms that the text defines."""

import re
import threading
import warnings
from pathlib import Path
from typing import Any

from bedside.errors import BedsideError
from bedside.language.concepts.concept import Sense
from bedside.language.concepts.inventory import CUI
from bedside.language.concepts.releases import first_sentence
from bedside.language.concepts.terminology import looks_short
from bedside.language.phrases import term_key

_CANDIDATES = 10
_LEAST_SIMILARITY = 0.8
# The detector's cost grows with the square of its text, so it is shown only what lies around a bracket.
_BRACKET = re.compile(r"\([^()\n]{2,80}\)")
_BEFORE_BRACKET_CHARACTERS = 120


class Linker:
    """Thread-safe. `knowledge_base` is one of scispaCy's own by name, or the path of a JSON-lines file."""

    def __init__(self, knowledge_base: str) -> None:
        try:
            import spacy
            from scispacy.abbreviation import AbbreviationDetector
            from scispacy.candidate_generation import DEFAULT_PATHS, CandidateGenerator
        except ImportError as error:
            raise BedsideError(
                "The setting `linker` needs scispaCy. Install bedside[umls], on Python 3.11 or 3.12."
            ) from error
        try:
            if knowledge_base in DEFAULT_PATHS:
                self._candidates = CandidateGenerator(name=knowledge_base)
            else:
                self._candidates = _local_candidates(Path(knowledge_base))
        except (OSError, ValueError, TypeError) as error:
            cause = str(error).partition("\n")[0]
            raise BedsideError(f"Cannot load the knowledge base {knowledge_base}: {cause}") from error
        self._source = f"scispaCy ({Path(knowledge_base).name})"
        self._tokenizer = spacy.blank("en")
        self._detector = AbbreviationDetector(self._tokenizer)
        self._lock = threading.Lock()
        # spaCy warns each time that the detector finds no definition in a bracket.
        warnings.filterwarnings("ignore", r"\[W036\]", module="scispacy")

    def senses(self, name: str, *, short: bool) -> list[Sense]:
        """The concepts that have this name, among the short forms or else among the full names."""
        return [
            sense
            for sense, aliases in self._nearest(name)
            if any(term_key(alias) == term_key(name) and looks_short(alias) == short for alias in aliases)
        ]

    def resembling(self, name: str) -> list[Sense]:
        """The concepts with a name spelt much like this one, likest first."""
        return [sense for sense, _ in self._nearest(name)]

    def definitions(self, text: str) -> dict[str, str]:
        """Each short form that the text defines, as in "negative pressure dressing (NPD)"."""
        defined = {}
        for bracket in _BRACKET.finditer(text):
            stretch = text[max(0, bracket.start() - _BEFORE_BRACKET_CHARACTERS) : bracket.end()]
            # Patients' words must not pile up in spaCy's store of strings.
            with self._lock, self._tokenizer.memory_zone():
                # The detector passes over a bracket that stands second, so something is put before it.
                found = self._detector(self._tokenizer(f". {stretch}"))._.abbreviations
                defined.update({short.text: short._.long_form.text for short in found})
        return defined

    def _nearest(self, name: str) -> list[tuple[Sense, list[str]]]:
        with self._lock:
            (candidates,) = self._candidates([name], _CANDIDATES)
        candidates.sort(key=lambda candidate: -max(candidate.similarities))
        return [
            (self._sense(candidate.concept_id), candidate.aliases)
            for candidate in candidates
            if max(candidate.similarities) >= _LEAST_SIMILARITY
        ]

    def _sense(self, concept: str) -> Sense:
        entity = self._candidates.kb.cui_to_entity[concept]
        name = entity.canonical_name
        cui = concept if CUI.fullmatch(concept) else None
        plain = first_sentence(entity.definition or name)
        return Sense(name, cui, plain, ", ".join(entity.types), cui and self._source, name)


def _local_candidates(path: Path) -> Any:
    """scispaCy's own index builder refuses any SciPy since 1.11, so the same index is built here."""
    import nmslib
    import numpy as np
    from scispacy.candidate_generation import CandidateGenerator
    from scispacy.linking_utils import KnowledgeBase
    from sklearn.feature_extraction.text import TfidfVectorizer

    knowledge = KnowledgeBase(path)
    aliases = [alias for alias in knowledge.alias_to_cuis if alias.strip()]
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    index = nmslib.init(method="hnsw", space="cosinesimil_sparse", data_type=nmslib.DataType.SPARSE_VECTOR)
    index.addDataPointBatch(vectorizer.fit_transform(aliases))
    index.createIndex({"M": 32, "efConstruction": 200})
    index.setQueryTimeParams({"efSearch": 200})
    return CandidateGenerator(index, vectorizer, aliases, knowledge)
