"""The `objsent` command."""
