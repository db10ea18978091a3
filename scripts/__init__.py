"""The steps of project.yml. Run one as `python -m scripts.NAME --help`."""
