"""Jobs on this machine's cores. Workers return plain lines, since a Doc is slow to send."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from typing import Any

from objsent.errors import InputError
from objsent.runs.analyser import Analyser
from objsent.runs.chunks import Job, Runner

_AHEAD = 4  # jobs waiting for each worker
_CHUNKS_TO_SPAWN = 8  # work that pays for a worker that must import and load on its own
_analyser: Analyser


def local_runner(analyser: Analyser, chunks: int, workers: int | None, is_shipped: bool) -> Runner:
    """By default, as many workers as the process has cores and the input has work for."""
    # A fork starts at once with the pipeline loaded, but is safe only on Linux, and for
    # components that are known to start no threads.
    forks = sys.platform == "linux" and is_shipped
    if workers is None:
        workers = chunks if forks else chunks // _CHUNKS_TO_SPAWN
        if workers > 1:
            from loky import cpu_count  # heeds affinity and container quotas

            workers = 1 if analyser.runs_on_torch else min(workers, cpu_count())
    if min(workers, chunks) <= 1 or analyser.depends_on_order:
        return analyser.run
    return partial(_run_in_pool, analyser, min(workers, chunks), "fork" if forks else "spawn")


def _run_in_pool(
    analyser: Analyser, workers: int, method: str, jobs: Iterable[Job]
) -> Generator[bytes, None, None]:
    context = multiprocessing.get_context(method)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (analyser,))
    waiting: deque[Future[bytes]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(_work, job))
            if len(waiting) >= _AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise InputError(
            "A worker was killed, perhaps for lack of memory. Run again with fewer --workers; "
            "with --out, the run will resume."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(analyser: Analyser) -> None:
    global _analyser
    _analyser = analyser
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _end_with(parent: Any) -> None:
    """Even a parent that is killed leaves no worker behind."""
    parent.join()
    os._exit(1)


def _work(job: Job) -> bytes:
    return _analyser.lines(job)
