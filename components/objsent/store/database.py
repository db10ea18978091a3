"""Opening the database, and transactions on it."""

import logging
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
_SCRUB_DELAY = 3.0  # seconds, so that one scrub serves a run of deletions
_log = logging.getLogger(__name__)


class Database:
    """One process owns the file. Its threads read side by side, and write in turn."""

    def __init__(self, path: Path, lang: str) -> None:
        self.path, self.lang = path.resolve(), lang
        self._write_lock = threading.Lock()
        self._scrub_timer: threading.Timer | None = None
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
        if scalar(self._writer, "SELECT 1 FROM settings WHERE name = 'unscrubbed'"):
            self._plan_scrub()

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
        """As `writing`. Overwrites what was deleted at once, and its last traces soon after."""
        with self.writing() as connection:
            changes = connection.total_changes
            yield connection
            if connection.total_changes > changes:
                connection.execute("REPLACE INTO settings VALUES ('unscrubbed', '')")
                self._plan_scrub()
        with self._write_lock:
            self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._scrub()
        with self._write_lock:
            self._held.close()

    def _plan_scrub(self) -> None:
        if not self._scrub_timer:
            self._scrub_timer = threading.Timer(_SCRUB_DELAY, self._scrub)
            self._scrub_timer.daemon = True
            self._scrub_timer.start()

    def _scrub(self) -> None:
        """The word index only marks a post as deleted, and pages keep stale copies of rows."""
        with self._write_lock:
            if not self._scrub_timer:
                return
            self._scrub_timer.cancel()
            self._scrub_timer = None
            try:
                self._writer.executescript("INSERT INTO words (words) VALUES ('rebuild'); VACUUM")
                if scalar(self._writer, "PRAGMA wal_checkpoint(TRUNCATE)"):
                    raise sqlite3.OperationalError("the database is being read")
                self._writer.execute("DELETE FROM settings WHERE name = 'unscrubbed'")
            except sqlite3.OperationalError as error:  # such as a full disk
                _log.warning("Traces of deleted posts stay until the next start: %s.", error)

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
