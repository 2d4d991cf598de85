"""Vital signs, oxygen, consciousness, targets and early-warning scores."""
