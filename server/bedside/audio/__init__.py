"""Samples: reading them, resampling them and finding the speech in them."""
