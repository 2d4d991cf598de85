"""Medicines, allergies, and the checks between them."""
