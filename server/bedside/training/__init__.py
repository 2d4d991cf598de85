"""Training of Bedside's own models."""
