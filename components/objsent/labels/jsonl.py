"""Labels in the form of `posts.jsonl`, checked with the slips of hand editing in mind."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from objsent.errors import InputError
from objsent.records import POLARITIES, PostRecord
from objsent.sources.json_values import read_json
from objsent.sources.posts import well_formed


def read_jsonl_labels(path: Path) -> Iterator[PostRecord]:
    for unit, number, record in read_json(path):
        try:
            yield _checked(record)
        except InputError as error:
            raise InputError(f"{path}, {unit} {number}: {error}") from None


def _checked(record: Any) -> PostRecord:
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise InputError('expected a JSON object with a "text".')
    post = _without_nulls(record)
    if "lang" in post and record.get("polarity", "") is None and not post.get("opinions"):
        post.pop("opinions", None)  # set aside for its language, so nothing is known
    text = post["text"] = well_formed(post["text"])
    if "polarity" in post:
        _check_polarity(post)
    for field in {"opinions", "targets"} & post.keys():
        post[field] = _stretches(post[field], field, "object", text)
        for opinion in post[field]:
            _check_polarity(opinion)
            if "words" in opinion:
                opinion["words"] = _stretches(opinion["words"], "words", "text", text)
    return cast(PostRecord, post)


def _check_polarity(record: dict[str, Any]) -> None:
    polarity = str(record.get("polarity")).strip().lower()
    if polarity not in POLARITIES:
        choices = ", ".join(POLARITIES)
        raise InputError(f'"polarity" is {record.get("polarity")!r}; use one of {choices}.')
    record["polarity"] = polarity


def _stretches(items: Any, field: str, name: str, text: str) -> list[dict[str, Any]]:
    """Offsets may be left out when the words occur once, and the words when there are offsets."""
    if not isinstance(items, list) or not all(isinstance(item, dict | str) for item in items):
        raise InputError(f'"{field}" must be a list of objects.')
    stretches: list[dict[str, Any]]
    stretches = [{name: i} if isinstance(i, str) else _without_nulls(i) for i in items]
    for stretch in stretches:
        if "start" not in stretch and "end" not in stretch:
            stretch["start"], stretch["end"] = _locate(str(stretch.get(name, "")), text)
        start, end = stretch.get("start"), stretch.get("end")
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
            raise InputError(
                f'"start" {start!r} and "end" {end!r} of {stretch.get(name)!r} are not offsets '
                f"into a text of {len(text)} characters."
            )
        stretch.setdefault(name, text[start:end])
    return stretches


def _locate(words: str, text: str) -> tuple[int, int]:
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)) if words else []
    if len(found) != 1:
        raise InputError(
            f'{words!r} occurs {len(found)} times in the text: give "start" and "end".'
        )
    return found[0].span()


def _without_nulls(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value is not None}
