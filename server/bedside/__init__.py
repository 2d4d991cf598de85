"""Bedside: live speech to a checked nursing handover, on the ward's own computer."""
