"""Training the tagger of form headings."""
