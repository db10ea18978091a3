"""Long work in the background. Its progress is stored, so a restart shows what was cut short."""

import logging
import threading
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from objsent.errors import InputError
from objsent.server import limits
from objsent.store.database import Database

_REMEMBERED = 100
_NOTES = 20
_log = logging.getLogger(__name__)


class Job(BaseModel):
    id: int = 0
    collection: str
    state: Literal["running", "done", "failed", "stopped"] = "running"
    total: int = Field(description="Posts in the file, or the search's limit.")
    read: int = 0
    added: int = Field(default=0, description="Posts that the collection did not hold yet.")
    message: str = Field(default="", description="How it ended.")
    notes: list[str] = Field(default=[], description="What was guessed, retried or left out.")


class _Stopped(Exception):
    pass


class Progress:
    """What the work may do with its job."""

    def __init__(self, job: Job, database: Database) -> None:
        self.job, self._database = job, database
        self.stop = threading.Event()

    def advance(self, read: int, added: int) -> None:
        self.job.read += read
        self.job.added += added
        self.save()
        self.sleep(0)

    def tell(self, note: str) -> None:
        self.job.notes = [*self.job.notes, note][-_NOTES:]
        self.save()

    def sleep(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise _Stopped

    def save(self) -> None:
        with self._database.writing() as connection:
            data = self.job.model_dump_json(exclude={"id"})
            save = "REPLACE INTO jobs VALUES (?, ?)"
            self.job.id = connection.execute(save, [self.job.id or None, data]).lastrowid or 0
            connection.execute(
                "DELETE FROM jobs WHERE id <= ? AND json_extract(data, '$.state') != 'running'",
                [self.job.id - _REMEMBERED],
            )


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._running: dict[threading.Thread, Progress] = {}
        for job in self.recent():
            if job.state == "running":  # when the server was killed
                self._end(Progress(job, database), "stopped")

    def start(self, job: Job, work: Callable[[Progress], str | None]) -> Job:
        """`work` may return a closing message."""
        progress = Progress(job, self._database)
        thread = threading.Thread(target=self._run, args=(progress, work), daemon=True)
        with self._lock:
            self.check_idle(job.collection)
            if len(self._running) >= limits.RUNNING_JOBS:
                raise HTTPException(429, f"{limits.RUNNING_JOBS} jobs are running. Wait for one.")
            progress.save()
            started = job.model_copy(deep=True)
            self._running[thread] = progress
            thread.start()
        return started

    def check_idle(self, collection: str) -> None:
        if any(progress.job.collection == collection for progress in [*self._running.values()]):
            raise HTTPException(409, f"A job is adding to {collection!r}. Wait for it, or stop it.")

    def recent(self) -> list[Job]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT id, data FROM jobs ORDER BY id DESC").fetchall()
        return [Job.model_validate_json(data).model_copy(update={"id": id_}) for id_, data in rows]

    def stop(self, job: int | None = None) -> None:
        """One job, or all. Waits a moment for the batch in hand."""
        chosen = {t: p for t, p in [*self._running.items()] if job in (None, p.job.id)}
        for progress in chosen.values():
            progress.stop.set()
        for thread in chosen:
            thread.join(3)

    def _run(self, progress: Progress, work: Callable[[Progress], str | None]) -> None:
        try:
            self._end(progress, "done", work(progress) or "")
        except _Stopped:
            self._end(progress, "stopped")
        except InputError as error:
            self._end(progress, "failed", str(error))
        except Exception:
            _log.exception("Job %d failed", progress.job.id)
            self._end(progress, "failed", "An unexpected error. See the server's output.")

    def _end(
        self, progress: Progress, state: Literal["done", "failed", "stopped"], message: str = ""
    ) -> None:
        if state != "done":
            message += " The posts so far are kept; do the same again to add the rest."
        with self._lock:
            self._running.pop(threading.current_thread(), None)
            progress.job.state, progress.job.message = state, message.strip()
            progress.save()
