"""Tokens and their normal forms, for any language."""
