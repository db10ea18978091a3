"""Matches between names: a handle and its name, and a name and its initials."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from objsent.aggregation.drafting.terms import SAME_WORD, Match, Term

_SHORTEST_STEM = 4
_SHORTEST_ENDING = 3
_INITIALS = range(2, 5)


def handle_matches(terms: Sequence[Term]) -> Iterator[Match]:
    """One starts as the other does: `@AcmeAir` and `Acme`, or `@acme` and `Acme Airlines`."""
    handles = [term for term in terms if term.is_handle]
    endings = Counter(term.words[-1][:_SHORTEST_ENDING] for term in handles if term.words[1:])
    for term in terms:
        key = term.row.key
        if term.is_handle or len(key) < _SHORTEST_STEM:
            continue
        longer = [handle for handle in handles if handle.row.key.startswith(key)]
        for handle in longer if term.is_name else ():
            is_most = 3 * len(key) >= 2 * len(handle.row.key) and not longer[1:]
            yield _match(term, handle, is_most or _goes_with(term, handle), "starts the handle")
        for handle in handles:
            if len(handle.row.key) >= _SHORTEST_STEM and key.startswith(handle.row.key):
                # A further word makes another thing (the Acme app), unless handles end in it too.
                rest, last = key.removeprefix(handle.row.key), term.words[-1]
                ends_a_word = len(term.words) > 1 and last == handle.words[-1] + rest
                if ends_a_word or (last == rest and endings[rest[:_SHORTEST_ENDING]] > 1):
                    yield _match(term, handle, _goes_with(term, handle), "completes the handle")


def surname_matches(terms: Sequence[Term]) -> Iterator[Match]:
    """A name that ends just one longer name: Lovelace, and Ada Lovelace. Never sure."""
    names = [term for term in terms if term.is_name and not term.is_handle]
    longer = defaultdict(list)
    for term in names:
        if term.words[1:] and term.row.object.istitle():
            longer[term.words[-1]].append(term)
    for term in names:
        if not term.words[1:] and len(full := longer[term.words[0]]) == 1:
            yield _match(term, full[0], False, "one name ends the other")


def initials_matches(terms: Sequence[Term], heads: Mapping[Term, Term]) -> Iterator[Match]:
    """`heads` has the names that are merged so far, so that UA finds `@united` by its long name."""
    for term in terms:
        letters = term.row.key
        if not (term.row.object.isupper() and letters.isalpha() and len(letters) in _INITIALS):
            continue
        for other in terms:
            if len(other.row.key) <= len(letters) + 1 or other.row.key[0] != letters[0]:
                continue
            head = heads.get(other, other)
            if is_shortened(letters, other.row.key) and _goes_with(term, head):
                yield _match(term, head, True, "initials")
            elif letters == "".join(word[0] for word in other.words) and head.rank < term.rank:
                yield _match(term, head, False, "initials")


def is_shortened(short: str, word: str) -> bool:
    """Whether `short` is `word` with some letters after the first left out."""
    letters = iter(word)
    return short[0] == word[0] and len(short) < len(word) and all(c in letters for c in short)


def _goes_with(term: Term, other: Term) -> bool:
    """People write a name in posts addressed to its handle."""
    return other.is_handle and term.beside[other.row.key] > 1 and term.share_beside(other) >= 0.4


def _match(term: Term, like: Term, is_sure: bool, why: str) -> Match:
    share = term.share_beside(like)
    together = f", and {min(share, 1):.0%} of its posts have both" if share else ""
    return Match(term, like, is_sure, SAME_WORD + share, why + together)
