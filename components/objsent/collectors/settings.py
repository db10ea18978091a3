"""Servers and credentials. Both come only from the environment, so they stay together."""

import os
from urllib.parse import urlsplit

from objsent.errors import InputError
from objsent.loopback import is_loopback

X_TOKEN, MASTODON_TOKEN, BLUESKY_PASSWORD = "X_BEARER_TOKEN", "MASTODON_TOKEN", "BLUESKY_PASSWORD"


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def required(name: str, meaning: str) -> str:
    if not setting(name):
        raise InputError(f"Set the environment variable {name} to {meaning}.")
    return setting(name)


def token(name: str, meaning: str) -> str:
    """Checked here, because the error for a bad header would quote it."""
    value = required(name, meaning).removeprefix("Bearer ")
    if not all("!" <= character <= "~" for character in value):
        raise InputError(f"{name} holds a space or a character that no token has. Copy it again.")
    return value


def server_url(name: str, default: str) -> str:
    url = setting(name) or default
    url = url if "://" in url else f"https://{url}"
    try:
        parts = urlsplit(url)
        is_private = parts.scheme == "https" or (
            parts.scheme == "http" and is_loopback(parts.hostname or "")
        )
        if is_private and parts.hostname and parts.port != 0 and not parts.username:
            return url.rstrip("/")
    except ValueError:
        pass
    raise InputError(f"{name} must be an https address, such as {default}.")


def without_secrets(message: str) -> str:
    """A network may quote a credential back in its error."""
    for name in (X_TOKEN, MASTODON_TOKEN, BLUESKY_PASSWORD):
        if secret := setting(name).removeprefix("Bearer "):
            message = message.replace(secret, f"[{name}]")
    return message
