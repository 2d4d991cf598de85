"""Words: the lexicon, correction, written form and concepts."""
