"""The handover form: headings, values and early-warning scores."""
