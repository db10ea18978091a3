"""Finding stored posts."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from objsent.aggregation.ontology import Ontology
from objsent.store.database import Database, scalar

_TERM = re.compile(r'["“]([^"“”]+)["”]|([^\s"“”]+)')
_FIELDS = ("number", "id", "text", "author", "date", "lang", "polarity", "opinions")
_ABOUT = "SELECT post FROM objects WHERE key IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Filter:
    """A post must pass every field that is set."""

    words: str = ""  # all in the text; or the name of an object, as for `about`
    about: str = ""  # an opinion on this object or, for a concept, on one of its members
    polarity: str = ""  # of that opinion, or else of the post
    collection: int = 0
    id: str = ""


class Found(NamedTuple):
    total: int
    posts: list[dict[str, Any]]


def find_posts(
    database: Database, ontology: Ontology, wanted: Filter, limit: int, before: int = 0
) -> Found:
    """The last added come first. `before` is the number of the last post of the page before."""
    conditions, values = _conditions(wanted, ontology, database.lang)
    where = " AND ".join(conditions) or "1"
    with database.reading() as connection:
        total = scalar(connection, f"SELECT count(*) FROM posts WHERE {where}", *values)
        rows = connection.execute(
            f"SELECT {', '.join(_FIELDS)} FROM posts WHERE {where} AND number < ? "
            "ORDER BY number DESC LIMIT ?",
            [*values, before or 2**63 - 1, limit],
        )
        posts = [dict(zip(_FIELDS, row, strict=True)) for row in rows]
    return Found(total, [post | {"opinions": json.loads(post["opinions"])} for post in posts])


def _conditions(wanted: Filter, ontology: Ontology, lang: str) -> tuple[list[str], list[object]]:
    conditions: list[str] = []
    values: list[object] = []

    def require(condition: str, *arguments: object) -> None:
        conditions.append(condition)
        values.extend(arguments)

    def keys(name: str) -> str:
        return json.dumps([*ontology.search_keys(name, lang)])

    if words := wanted.words.replace("\0", " ").strip():
        terms = [phrase or word for phrase, word in _TERM.findall(words)] or [words]
        # The index of words leaves out emoji and punctuation.
        indexed = [term for term in terms if any(map(str.isalnum, term))]
        if indexed:
            require(
                f"number IN ({_ABOUT} UNION ALL SELECT rowid FROM words WHERE words MATCH ?)",
                keys(words.strip('"“”')),
                " ".join(f'"{term}"' for term in indexed),
            )
        for term in terms:
            if term not in indexed and (not indexed or not term.isascii()):
                require("instr(text, ?)", term)
    if wanted.about and wanted.polarity:
        require(f"number IN ({_ABOUT} AND polarity = ?)", keys(wanted.about), wanted.polarity)
    elif wanted.about:
        require(f"number IN ({_ABOUT})", keys(wanted.about))
    elif wanted.polarity:
        require("polarity = ?", wanted.polarity)
    if wanted.collection:
        membership = "EXISTS (SELECT 1 FROM members WHERE post = number AND collection = ?)"
        require(membership, wanted.collection)
    if wanted.id:
        require("id = ?", wanted.id)
    return conditions, values
