"""Finding the text, id and author among a table's columns or a record's fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# In order of preference, without case, spaces or underscores.
_USUAL_NAMES = {
    "text": (
        *("fulltext", "text", "tweettext", "posttext", "reviewtext", "commenttext", "reviewbody"),
        *("tweet", "content", "body", "message", "review", "comment", "post", "sentence"),
    ),
    "id": ("id", "idstr", "tweetid", "postid", "reviewid", "commentid", "statusid", "textid"),
    "author": ("author", "username", "screenname", "user", "handle", "authorid", "userid", "name"),
    "group": (),
}


@dataclass(frozen=True)
class Columns:
    """The user's choice of columns. An empty one is looked for under its usual names."""

    text: str = ""
    id: str = ""
    author: str = ""
    date: str = ""
    lang: str = ""
    group: str = ""  # any one more column; it has no usual name

    def find(self, role: str, names: Sequence[str]) -> int | None:
        chosen = getattr(self, role)
        if chosen and chosen in names:
            return names.index(chosen)
        folded = list(map(_fold, names))
        wanted = (_fold(chosen),) if chosen else _USUAL_NAMES[role]
        return next((folded.index(name) for name in wanted if name in folded), None)

    def complaint(self, names: Sequence[str], noun: str) -> str:
        """Why `names` will not do, or nothing if they will."""
        for role in _USUAL_NAMES:
            chosen = getattr(self, role)
            if (chosen or role == "text") and self.find(role, names) is None:
                missing = f"{noun} {chosen!r}" if chosen else f"text {noun}"
                found = ", ".join(repr(name[:40]) for name in names[:40]) or "none"
                return f"no {missing}. Found: {found}. Choose one with --{role}-column."
        return ""


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
