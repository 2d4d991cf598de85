"""Short forms, drugs and conditions, linked to UMLS concepts and explained in plain words."""

from bedside.language.concepts.concept import Concept, Sense, in_plain_words, pick
from bedside.language.concepts.expander import Expander

__all__ = ["Concept", "Expander", "Sense", "in_plain_words", "pick"]
