"""Finding every mention of the targets that a user names."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from spacy.tokens import Doc

from objsent.errors import InputError
from objsent.keys import object_key


class TargetFinder:
    """Matches whole tokens by object key, so `Ariana Grande` also finds `#ArianaGrande`."""

    def __init__(self, targets: Mapping[str, Sequence[str]], stop_words: Collection[str]) -> None:
        self._names: dict[str, str] = {}
        self._capitals_only: set[str] = set()
        for name, aliases in targets.items():
            if isinstance(aliases, str):
                raise InputError(f"The aliases of {name!r} must be a list, such as [{aliases!r}].")
            for alias in (name, *aliases):
                key = object_key(alias)
                if not alias.strip():
                    raise InputError(f"Target {name!r} has an empty name or alias.")
                if self._names.setdefault(key, name) != name:
                    raise InputError(f"{alias!r} names both {self._names[key]!r} and {name!r}.")
                if alias.isupper() and key in stop_words:  # US and IT, but not us and it
                    self._capitals_only.add(key)
        self._prefixes = {key[:end] for key in self._names for end in range(1, len(key) + 1)}

    def find(self, doc: Doc) -> Iterator[tuple[int, int, str]]:
        """Yield (start, end, name): longest first, and never overlapping."""
        if not self._names:
            return
        texts = [token.text for token in doc]
        start = 0
        while start < len(texts):
            end, name = self._longest(doc, texts, start)
            if name:
                yield start, end, name
            start = end

    def _longest(self, doc: Doc, texts: list[str], start: int) -> tuple[int, str]:
        best, written = (start + 1, ""), ""
        for end in range(start + 1, len(texts) + 1):
            token = texts[end - 1]
            # "U.S." is one name, but "the app. Store it" has no App Store.
            if (token == "." and doc[end - 1].whitespace_ and len(texts[end - 2]) > 3) or (
                end > start + 1 and token[0] == "@"
            ):
                break
            shorter, written = written, written + token
            key = object_key(written)
            if key not in self._prefixes:
                break
            grew = not shorter or key != object_key(shorter)
            if (
                grew
                and key in self._names
                and (written.isupper() or key not in self._capitals_only)
            ):
                best = (end, self._names[key])
        return best
