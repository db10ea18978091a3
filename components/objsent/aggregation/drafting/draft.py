"""The text of a drafted ontology."""

from collections.abc import Iterable, Iterator

from objsent.aggregation.drafting.grouping import alias_groups, concept_groups
from objsent.aggregation.drafting.terms import Match, terms_of
from objsent.aggregation.drafting.words import WordMatcher, WordVector
from objsent.aggregation.naming import table_language
from objsent.aggregation.tally import Tally

_OPENING = """\
# A draft to review. Delete what is wrong, and take the # from any line that is right.
# Then: objsent analyze POSTS --ontology THIS-FILE

[aliases]
# Other names for one thing. They share its row."""
_CONCEPTS = """
[concepts]
# A concept adds up its members, which keep their own rows and may be concepts themselves.
# Add your own, in this form: service = ["waiter", "hostess"]"""
_MOST_MEMBERS = 12


def draft_ontology(tally: Tally, vector: WordVector) -> str:
    """Keeps whatever ontology the tally was counted with, and adds to it."""
    language, known, terms = table_language(tally.lang), tally.ontology, terms_of(tally)
    groups = alias_groups(terms, WordMatcher(vector, language), known.names)
    entries = {head.name: matches for head, matches in groups.items()}
    kept: list[str] = []
    doubtful = []
    for name in {**known.aliases, **entries}:
        matches = entries.get(name, [])
        if name in known.aliases or matches[0].is_sure:
            kept += _entry(name, known.aliases.get(name, []), matches)
        else:
            doubtful.append("# " + _line(name, (match.term.name for match in matches)))
    concepts = [_line(name, members) for name, members in known.concepts.items()]
    heads = {m.term: m.like for matches in groups.values() for m in matches if m.is_sure}
    for concept, members in concept_groups(terms, language, heads).items():
        names = (member.name for member in members[:_MOST_MEMBERS])
        concepts.append("# " + _line(concept.name, names))
    less_sure = ["\n# Less sure:", *doubtful] if doubtful else []
    return "\n".join([_OPENING, *kept, *less_sure, _CONCEPTS, *concepts, ""])


def _entry(name: str, aliases: list[str], matches: list[Match]) -> Iterator[str]:
    yield f"{_quoted(name)} = ["
    yield from (f"    {_quoted(alias)}," for alias in aliases)
    for term, _, is_sure, _, why in matches:
        posts = f"{term.row.mentions:,} post" + "s" * (term.row.mentions > 1)
        yield f"    {'' if is_sure else '# '}{_quoted(term.name)},  # {posts}: {why}"
    yield "]"


def _line(name: str, others: Iterable[str]) -> str:
    return f"{_quoted(name)} = [{', '.join(map(_quoted, others))}]"


def _quoted(name: str) -> str:
    """A TOML string, with nothing in it that a terminal would act on."""
    escaped = name.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'
