"""From matches between pairs of objects to aliases and concepts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from objsent.aggregation.drafting.names import handle_matches, initials_matches, surname_matches
from objsent.aggregation.drafting.terms import SAME_WORD, Match, Term
from objsent.aggregation.drafting.words import WordMatcher
from objsent.aggregation.naming import TableLanguage
from objsent.keys import object_key

_FEWEST_MEMBERS = 3
_MOST_CONCEPTS = 15


def alias_groups(
    terms: Sequence[Term], words: WordMatcher, settled: Collection[str]
) -> dict[Term, list[Match]]:
    """Aliases under the most discussed name of each thing. `settled` keys never become one."""
    matches = [
        *handle_matches(terms),
        *surname_matches(terms),
        *words.spelling_matches(terms),
        *words.meaning_matches(terms),
    ]
    first_round = _join(matches, settled)
    heads = {match.term: match.like for match in first_round if match.is_sure}
    groups = defaultdict(list)
    for match in _join([*matches, *initials_matches(terms, heads)], settled):
        groups[match.like].append(match)
    return dict(sorted(groups.items(), key=lambda group: group[0].rank))


def concept_groups(
    terms: Sequence[Term], language: TableLanguage, heads: Mapping[Term, Term]
) -> dict[Term, list[Term]]:
    """Phrases under the aspect that they are a kind of: a gate agent is an agent."""
    aspects = [term for term in terms if not term.is_name]
    single = {
        form: term
        for term in reversed(aspects)
        if len(term.words) == 1
        for form in (term.row.key, *language.plurals_of(term.row.key))
    }
    phrases = [term for term in aspects if len(term.words) > 1 and term not in heads]
    groups = defaultdict(list)
    for phrase in phrases:
        if noun := single.get(object_key(phrase.words[0 if language.noun_first else -1])):
            groups[heads.get(noun, noun)].append(phrase)
    large = sorted((t for t in groups if len(groups[t]) >= _FEWEST_MEMBERS), key=lambda t: t.rank)
    return {concept: groups[concept] for concept in large[:_MOST_CONCEPTS]}


def _join(matches: Iterable[Match], settled: Collection[str]) -> list[Match]:
    """Each term's best match, pointed at the head of its group.

    A term joins by way of another only if it also resembles the head, or spells that other.
    Otherwise a chain of near words would end far from where it began.
    """
    by_term = defaultdict(list)
    for match in matches:
        if match.term.rank < match.like.rank or match.term.row.key in settled:
            match = match._replace(term=match.like, like=match.term)
        if match.term.row.key not in settled:
            by_term[match.term].append(match)
    joined: dict[Term, Match] = {}
    taken: set[Term] = set()
    for is_sure in (True, False):
        for term in sorted(by_term.keys() - joined.keys() - taken, key=lambda term: term.rank):
            likes = {match.like for match in by_term[term]}
            for match in sorted(by_term[term], key=lambda m: (-m.strength, m.like.rank)):
                step = joined.get(match.like)
                head = step.like if step else match.like
                is_near = head in likes or match.strength >= SAME_WORD
                if term.is_handle and head.is_handle:  # two accounts
                    continue
                if match.is_sure >= is_sure and is_near and (not step or step.is_sure):
                    joined[term] = match._replace(like=head, is_sure=is_sure)
                    taken.add(head)
                    break
    return sorted(joined.values(), key=lambda match: (not match.is_sure, match.term.rank))
