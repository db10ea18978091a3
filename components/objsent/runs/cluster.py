"""Jobs on a Ray cluster. Files are read and written here, so the nodes need no shared disk."""

import logging
import os
import re
import socket
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any
from unittest.mock import patch

import orjson

from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.runs.analyser import Analyser
from objsent.runs.chunks import Job, Runner

LOCAL = "local"
_JOBS_A_CORE = 32  # in one dataset; its last jobs leave cores idle, and all of it is in memory
_MOST_JOBS = 1_024
_RETRIES = 5  # of a job whose worker or node died
_loaded: dict[str, Analyser] = {}  # on a worker, by fingerprint


@contextmanager
def ray_runner(analyser: Analyser, address: str, workers: int | None) -> Iterator[Runner]:
    require_extra("ray", "--ray", "ray", "pyarrow", "pandas")
    if analyser.depends_on_order:
        raise InputError("This pipeline's results depend on the order of posts: leave out --ray.")
    address = address or os.environ.get("RAY_ADDRESS") or LOCAL
    if address == LOCAL:
        with private_start():
            ray = _connect(address, include_dashboard=False, num_cpus=workers)
    else:
        _check_reachable(address)
        ray = _connect(address)
    try:
        yield partial(_run, analyser, workers)
    finally:
        ray.shutdown()


@contextmanager
def private_start() -> Iterator[None]:
    """A cluster that starts in here keeps to loopback and contacts nobody.

    Ray's API server asks cloud metadata addresses where it runs, even with the dashboard and usage
    statistics off, and no setting leaves it out.
    """
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    with (
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _check_reachable(address: str) -> None:
    """Ray would go on trying for minutes."""
    host, _, port = address.rpartition(":")
    if re.match(r"\w+:[/\\]", address):
        raise InputError(
            "Ray Data cannot be driven from outside its cluster. Run objsent on one of the nodes, "
            "with --ray auto."
        )
    try:
        if address != "auto":
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"No Ray cluster answers at {address} ({error}).") from None


def _connect(address: str, **options: Any) -> Any:
    import ray.data

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except Exception as error:  # a node that is slow to start raises a bare one
        raise InputError(f"Cannot use the Ray cluster at {address}: {error}") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    return ray


def _run(
    analyser: Analyser, workers: int | None, jobs: Iterable[Job]
) -> Generator[bytes, None, None]:
    import ray.data

    work = partial(_work, analyser, analyser.fingerprint())
    rows = ({"job": orjson.dumps(job)} for job in jobs)
    size = min(_JOBS_A_CORE * max(int(ray.cluster_resources().get("CPU", 0)), 4), _MOST_JOBS)
    compute = ray.data.TaskPoolStrategy(size=workers)
    while wave := list(islice(rows, size)):
        dataset = ray.data.from_items(wave, override_num_blocks=len(wave))
        try:
            for row in dataset.map(work, compute=compute, max_retries=_RETRIES).iter_rows():
                if row["error"]:
                    raise InputError(f"On a node of the Ray cluster: {row['error']}")
                yield row["lines"]
        except ray.exceptions.RayError as error:
            reason = str(error).strip().splitlines()[-1]
            raise InputError(f"The Ray cluster failed: {reason}") from None


def _work(analyser: Analyser, fingerprint: str, row: dict[str, Any]) -> dict[str, Any]:
    try:
        if fingerprint not in _loaded:
            if analyser.fingerprint() != fingerprint:
                raise InputError("objsent or the pipeline differs from this machine's.")
            _loaded[fingerprint] = analyser
        return {"lines": _loaded[fingerprint].lines(orjson.loads(row["job"])), "error": ""}
    except InputError as error:
        return {"lines": b"", "error": str(error)}
