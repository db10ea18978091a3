"""Reports on stored posts. New posts are added to a count; a deletion starts it again."""

import json
import sqlite3
import threading
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from orjson import loads

from objsent.aggregation.aggregate import Aggregator
from objsent.aggregation.ontology import Ontology
from objsent.records import PostRecord
from objsent.report.data import report_data
from objsent.store.database import Database, scalar

ALL_POSTS = 0  # in place of a collection's id
_COUNTS_IN_MEMORY = 2
_BATCH = 2_000
_COLUMNS = "text, author, date, polarity, opinions"
_OF_ALL = f"SELECT number AS position, {_COLUMNS} FROM posts WHERE"
_OF_ONE = f"""SELECT position, {_COLUMNS} FROM members JOIN posts ON number = post
    WHERE collection = :collection AND"""


@dataclass
class _Count:
    row: int  # in the table of reports
    aggregator: Aggregator
    position: int = 0  # of the last post counted


class Reports:
    def __init__(self, database: Database, ontology: Ontology) -> None:
        self._database, self._ontology = database, ontology
        self._counts: dict[int, _Count] = {}
        self._locks: dict[int, threading.Lock] = defaultdict(threading.Lock)

    def json(self, collection: int) -> str | None:
        """What the views draw, never with a deleted post. None if there is no such collection."""
        with self._locks[collection]:
            while True:
                with self._database.reading() as connection:
                    if (title := _title(connection, collection)) is None:
                        return None
                    last = _last_position(connection, collection)
                    find = "SELECT data FROM reports WHERE collection = ? AND stamp = ?"
                    saved: str | None = scalar(connection, find, collection, self._stamp(last))
                if data := saved or self._make(collection, title, last):
                    return data

    def _stamp(self, position: int) -> str:
        return json.dumps([position, self._ontology.to_json()])

    def _make(self, collection: int, title: str, last: int) -> str | None:
        """None if a post was deleted meanwhile."""
        count = self._count(collection)
        while count.position < last:
            with self._database.reading() as connection:
                if not scalar(connection, "SELECT 1 FROM reports WHERE id = ?", count.row):
                    return None
                rows = connection.execute(
                    f"{_OF_ONE if collection else _OF_ALL} position > :after "
                    f"ORDER BY position LIMIT {_BATCH}",
                    {"collection": collection, "after": count.position},
                ).fetchall()
            if not rows:
                break
            for count.position, text, author, date, polarity, opinions in rows:
                post: PostRecord = {"text": text, "polarity": polarity, "opinions": loads(opinions)}
                count.aggregator.add(post, author, date and datetime.fromisoformat(date))
        data = json.dumps(report_data(count.aggregator.tally, title), ensure_ascii=False)
        with self._database.writing() as connection:
            saved = connection.execute(
                "UPDATE reports SET stamp = ?, data = ? WHERE id = ?",
                [self._stamp(count.position), data, count.row],
            )
        return data if saved.rowcount else None

    def _count(self, collection: int) -> _Count:
        with self._database.writing() as connection:  # whose lock also guards `_counts`
            connection.execute(
                "INSERT INTO reports (collection) VALUES (?) ON CONFLICT DO NOTHING", [collection]
            )
            row = scalar(connection, "SELECT id FROM reports WHERE collection = ?", collection)
            count = self._counts.pop(collection, None)
            if count is None or count.row != row:
                count = _Count(row, Aggregator(self._database.lang, ontology=self._ontology))
            self._counts = dict([*self._counts.items(), (collection, count)][-_COUNTS_IN_MEMORY:])
        return count


def _title(connection: sqlite3.Connection, collection: int) -> str | None:
    find = "SELECT name FROM collections WHERE id = ?"
    return scalar(connection, find, collection) if collection else "All posts"


def _last_position(connection: sqlite3.Connection, collection: int) -> int:
    if collection == ALL_POSTS:
        return scalar(connection, "SELECT max(number) FROM posts") or 0
    find = "SELECT max(position) FROM members WHERE collection = ?"
    return scalar(connection, find, collection) or 0
