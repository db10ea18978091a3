"""How the shipped weights are made.

The networks go through the same posts many times, so these are packed into arrays once, and no
step waits for spaCy.
"""
