"""Searching X, Mastodon and Bluesky for posts."""
