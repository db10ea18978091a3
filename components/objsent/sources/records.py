"""Posts among JSON records, whatever they are wrapped in."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from objsent.errors import InputError
from objsent.sources.columns import ROLES, Columns, Fields
from objsent.sources.json_values import read_json
from objsent.sources.lines import File
from objsent.sources.tweets import Record, is_page, page_posts, unwrapped

_USUAL = Columns()


def read_json_posts(path: File, columns: Columns, encoding: str) -> Iterator[Fields]:
    values = read_json(path, encoding)
    first = list(islice(values, 2))
    if len(first) == 1 and first[0][0] == "line" and isinstance(first[0][2], dict):
        _check_post_or_wrapper(str(path), first[0][2], columns)
    records = (
        (unit, place, record)
        for unit, place, value in chain(first, values)
        for record in _posts_in(value, columns)
    )
    return record_posts(str(path), records, columns)


def record_posts(
    name: str, records: Iterable[tuple[str, int, Any]], columns: Columns
) -> Iterator[Fields]:
    """A post is numbered by its line or, once lines hold several, by its place among the posts.

    Every record must have the text. Another chosen field may be missing from some, but not all.
    """
    unseen = {index for index, role in enumerate(ROLES) if getattr(columns, role)}
    number = 0
    names: list[str] = []
    for unit, place, record in records:
        number = max(number + 1, place)
        try:
            fields = _fields_of(record, columns)
        except InputError as error:
            raise InputError(f"{name}, {unit} {place}: {error}") from None
        if isinstance(record, str):
            unseen.discard(0)
        elif unseen:
            names, keys = names or list(record), keys_of(tuple(record), columns)
            unseen = {i for i in unseen if fields[i] is None and not isinstance(keys[i], str)}
        yield number, *fields
    if unseen and number:
        found = [None if index in unseen else index for index in range(len(ROLES))]
        raise InputError(f"{name}: {columns.complaint(names, found, 'field')}")


@lru_cache(maxsize=256)
def keys_of(names: tuple[str, ...], columns: Columns) -> list[Any]:
    """Each role's field, or its path if it was chosen as `user.location`, or None."""
    keys: list[Any] = []
    for role in ROLES:
        index, steps = columns.find(role, names), tuple(getattr(columns, role).split("."))
        is_nested = len(steps) > 1 and steps[0] in names
        keys.append(names[index] if index is not None else steps if is_nested else None)
    return keys


def _fields_of(record: Any, columns: Columns) -> list[Any]:
    if isinstance(record, str):
        return [record, *[None] * (len(ROLES) - 1)]
    if not isinstance(record, dict):
        raise InputError("a post must be a JSON object or string.")
    keys = keys_of(tuple(record), columns)
    if keys[0] is None:
        raise InputError(columns.complaint(list(record), keys, "field"))
    fields = [key and (record[key] if isinstance(key, str) else _at(record, key)) for key in keys]
    if isinstance(fields[0], dict | list):
        raise InputError("the text field does not hold a string.")
    if isinstance(author := fields[2], dict):
        _, id_, name, *_ = keys_of(tuple(author), _USUAL)
        fields[2] = author.get(name) or author.get(id_)
    return fields


def _check_post_or_wrapper(name: str, value: Record, columns: Columns) -> None:
    """`{"message": "OK", "reviews": [{"text": ...}]}` would pass for one post that says OK."""
    outer = _text_key(value, columns)
    if not outer or isinstance(value.get(outer), dict | list):
        return
    for items in _lists_of_posts(value, columns):
        if (inner := _text_key(items[0], columns)) not in (None, outer):
            raise InputError(
                f"{name} may be one post, with its text in {outer!r}, or a list of posts, with "
                f"theirs in {inner!r}. Choose one with --text-column."
            )


def _text_key(record: Record, columns: Columns) -> Any:
    return keys_of(tuple(unwrapped(record)), columns)[0]


def _posts_in(value: Any, columns: Columns) -> Iterator[Any]:
    if not isinstance(value, dict):
        yield value
        return
    if is_page(value):
        yield from page_posts(value)
        return
    value = unwrapped(value)
    text = keys_of(tuple(value), columns)[0]
    if _is_list_of(dict, value.get(text)):  # a list that is called "content" or "feedback"
        text = None
    names: Any = value.get("columns")
    if text is None and _is_list_of(str, names) and _is_list_of(list, value.get("data")):
        # pandas' "split" layout
        yield from (dict(zip(names, row, strict=False)) for row in value["data"])
    elif text is None and len(lists := _lists_of_posts(value, columns)) == 1:
        yield from (unwrapped(post) if isinstance(post, dict) else post for post in lists[0])
    elif isinstance(value.get(text), dict) and _is_by_column(value, text):
        for index in value[text]:
            yield {name: column[index] for name, column in value.items()}
    else:
        yield value


def _lists_of_posts(wrapper: Record, columns: Columns) -> list[list[Any]]:
    """As in `{"count": 2, "reviews": [...]}`."""
    return [
        items
        for items in wrapper.values()
        if _is_list_of(dict, items) and _text_key(items[0], columns)
    ] or [items for items in wrapper.values() if _is_list_of(dict, items)]


def _is_list_of(kind: type, items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(i, kind) for i in items)


def _is_by_column(record: Record, text: Any) -> bool:
    """pandas' default layout: `{"text": {"0": ..., "1": ...}, "id": {"0": ...}}`."""
    return all(
        isinstance(column, dict) and column.keys() == record[text].keys()
        for column in record.values()
    )


def _at(value: Any, steps: tuple[str, ...]) -> Any:
    for step in steps:
        value = value.get(step) if isinstance(value, dict) else None
    return value
