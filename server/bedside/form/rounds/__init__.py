"""A round: where each patient begins, and the form that fills in as it is spoken."""
