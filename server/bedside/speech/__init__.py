"""The recogniser: its models, decoding, the commit policy and the scheduler."""
