"""Sentiment lexicons: their formats, matching and mining."""
