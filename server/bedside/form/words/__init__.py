"""Text as the readers see it: words, numbers, cue phrases, clauses and who is spoken of."""
