"""Drafting an ontology from a tally, for a person to review."""
