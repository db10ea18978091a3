"""A first pass over the posts: how much work they are, and whether they will do."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from objsent.aggregation.tally import MAX_GROUPS
from objsent.errors import InputError
from objsent.runs.chunks import chunks_of
from objsent.sources.posts import Post


class Survey:
    def __init__(self, posts: Iterable[Post]) -> None:
        self.languages: Counter[str] = Counter()
        self._spellings: dict[str, str] = {}  # of each group, the one to show
        groups: Counter[str] = Counter()
        self.chunks = 0
        for chunk in chunks_of(posts):
            self.chunks += 1
            self.languages.update([post.lang for post in chunk])
            groups.update([post.group for post in chunk if post.group])
            if len(groups) > 10 * MAX_GROUPS:
                break
        self.posts = self.languages.total()
        commonest: dict[str, str] = {}
        for group, _ in groups.most_common():
            folded = unicodedata.normalize("NFKC", group).casefold().rstrip(".")
            if commonest.setdefault(folded, group) != group:
                self._spellings[group] = commonest[folded]
        if max(len(commonest), len(groups) / 10) > MAX_GROUPS:
            raise InputError(f"--by takes a column of at most {MAX_GROUPS:,} different values.")

    def tidied(self, posts: Iterable[Post]) -> Iterator[Post]:
        """Groups that differ only in case, width or a final dot get their commonest spelling."""
        for post in posts:
            group = self._spellings.get(post.group)
            yield post._replace(group=group) if group else post
