"""The torch network, its loss and its export. Nothing here knows of spaCy."""
