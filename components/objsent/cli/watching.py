"""Seeing a long run through: its progress, and its end by Ctrl-C or a signal."""

import gc
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from typer import Exit

from objsent.sources.columns import Note

_YOUNG_OBJECTS = 50_000  # between collections; at Python's 700, they take a tenth of a run


@contextmanager
def long_run(note: Note, can_resume: bool) -> Iterator[None]:
    """A request to terminate cleans up as Ctrl-C does."""
    thresholds, on_terminate = gc.get_threshold(), signal.getsignal(signal.SIGTERM)
    is_main = threading.current_thread() is threading.main_thread()
    gc.set_threshold(_YOUNG_OBJECTS)
    if is_main:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        resume = "Run the same command to resume." if can_resume else "With --out, a run resumes."
        note(f"Stopped. {resume}")
        raise Exit(128 + signal.SIGINT) from None
    finally:
        gc.set_threshold(*thresholds)
        if is_main:
            signal.signal(signal.SIGTERM, on_terminate)


@contextmanager
def progress(status: Console, total: int) -> Iterator[Callable[[int], None]]:
    if not (total and status.is_terminal):
        yield lambda done: None
        return
    from rich.progress import Progress

    # No thread redraws it, since workers are forked meanwhile.
    with Progress(console=status, transient=True, auto_refresh=False) as bar:
        task = bar.add_task(f"Analysing {total:,} posts", total=total)
        update = partial(bar.update, task, refresh=True)
        yield lambda done: update(advance=done)
