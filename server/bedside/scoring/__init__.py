"""Offline scoring of transcripts and annotations."""
