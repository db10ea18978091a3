"""How a corpus text is cleaned and identified."""

import hashlib
import html
import re

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|<U\+([0-9A-F]{4,8})>")
_HANDLE_OR_LINK = re.compile(r"@\w+|https?://\S+|\bhttp\b")  # UMSAB writes links as "http"
_WORD = re.compile(r"[^\W_]+")


def clean(text: str) -> str:
    """Undo the escapes that the corpora were published with, and fold white space."""
    text = _ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = text.replace('\\"', '"').replace("\\n", " ")
    return " ".join(html.unescape(text).split())


def leak_key(text: str) -> str:
    """Identify a post across corpora, whatever its mentions, links, case and tokenisation."""
    return text_hash("".join(plain_words(text)))


def plain_words(text: str) -> list[str]:
    return _WORD.findall(_HANDLE_OR_LINK.sub("", text).lower())


def text_hash(text: str) -> str:
    """Identify the exact text that stand-off offsets refer to."""
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()[:16]
