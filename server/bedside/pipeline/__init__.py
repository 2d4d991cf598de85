"""Audio in, events out."""
