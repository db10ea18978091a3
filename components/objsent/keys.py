"""When two spellings are the same object."""

import html
import re
import unicodedata
from functools import lru_cache

# Accents, but not the tilde of ñ; separators; and the marks of hashtags and mentions.
_IGNORED = re.compile(
    r"(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f\s@._\-\u2010-\u2015\u200b]|#(?=\w)"
)


@lru_cache(maxsize=65_536)
def object_key(name: str) -> str:
    """`iPad 2`, `#ipad2` and `IPAD-2` share a key. `campaña` and `campana` do not."""
    folded = unicodedata.normalize("NFKD", html.unescape(name)).casefold().replace("’", "'")
    return unicodedata.normalize("NFC", _IGNORED.sub("", folded)) or name
