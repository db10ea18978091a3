"""Reading labelled posts."""
