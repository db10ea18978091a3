"""A tally or a post as a page. `views/` draws it, for the report and the server alike."""
