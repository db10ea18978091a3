"""Opening the database, and transactions on it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from objsent.errors import InputError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"objs")
_SCHEMA = Path(__file__).with_name("schema.sql")


class Database:
    """One process owns the file. Its threads read side by side, and write in turn."""

    def __init__(self, path: Path, lang: str) -> None:
        self.path, self.lang = path.resolve(), lang
        self._write_lock = threading.Lock()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            try:
                lock = self.path.with_name(f".{self.path.name}.lock")
                held.enter_context(FileLock(lock, blocking=False, thread_local=False))
                self._writer = held.enter_context(closing(self._connect()))
                self._prepare()
            except Timeout:
                raise InputError(f"Another server is using {path}. Choose another --db.") from None
            except sqlite3.DatabaseError as error:
                raise InputError(f"{path}: {error}.") from None
            self._held = held.pop_all()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Sees the database as it was at the first query."""
        with closing(self._connect()) as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing."""
        with self._write_lock, self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """As `writing`, and then overwrites the copies of what was deleted."""
        with self.writing() as connection:
            yield connection
        with self._write_lock:
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._write_lock:
            self._held.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)

    def _prepare(self) -> None:
        writer = self._writer
        if not writer.execute("SELECT 1 FROM sqlite_master").fetchone():
            writer.executescript(
                f"BEGIN; {_SCHEMA.read_text(encoding='utf-8')}"
                f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}"
            )
            writer.execute("INSERT INTO settings VALUES ('lang', ?)", [self.lang])
            writer.execute("COMMIT")
        if scalar(writer, "PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database. Choose another --db.")
        if (version := scalar(writer, "PRAGMA user_version")) > SCHEMA_VERSION:
            raise InputError(f"{self.path} has schema version {version}. Upgrade objsent.")
        if (lang := scalar(writer, "SELECT value FROM settings WHERE name = 'lang'")) != self.lang:
            raise InputError(
                f"{self.path} holds results in {lang!r}. Add --lang {lang}, or choose another --db."
            )
        writer.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            "PRAGMA cache_size = -32000"
        )


def scalar(connection: sqlite3.Connection, sql: str, *values: object) -> Any:
    """The first row's first value, or None."""
    row = connection.execute(sql, values).fetchone()
    return row and row[0]
