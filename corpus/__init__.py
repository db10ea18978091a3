"""The public corpora and the project's own labels, read as post records."""
