"""Timing each way of calling a system. Every run is a fresh process on one thread."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "MKL", "OPENBLAS", "RAYON")}
_OPTIONS = {"default": [], "fast": ["--fast"], "lexicon": ["--method", "lexicon"]}
_REQUEST_POSTS = 1000
PIPELINES = tuple(_OPTIONS)


class Timing(NamedTuple):
    posts: int
    seconds: float
    load_seconds: float = 0  # import, load and the first result
    megabytes: float = 0  # the peak of the largest process

    @property
    def rate(self) -> float:
        return self.posts / self.seconds


@dataclass
class Timer:
    python: str  # runs the pipelines; the other tools run on this process's Python
    lang: str
    folder: Path

    def in_python(
        self, system: str, interface: str, texts: Sequence[str], seconds: float
    ) -> Timing:
        python = self.python if system in PIPELINES else sys.executable
        probe = Path(__file__).with_name("probe.py")
        process = _start(python, probe, system, interface, self.lang, self._file(texts), seconds)
        printed, megabytes = _wait(process)
        return Timing(*json.loads(printed.splitlines()[-1]))._replace(megabytes=megabytes)

    def command(self, pipeline: str, texts: Iterable[str], workers: int = 1) -> Timing:
        """From its start to its last file, the report included."""
        path = self._file(texts)
        with path.open("rb") as file:
            posts = sum(1 for _ in file)
        arguments = [path, "--out", self.folder / "out", "--workers", workers]
        start = time.perf_counter()
        process = self._objsent("analyze", *arguments, *_OPTIONS[pipeline])
        _, megabytes = _wait(process)
        return Timing(posts, time.perf_counter() - start, 0, megabytes)

    def rest(self, pipeline: str, texts: Sequence[str]) -> Timing:
        options = _OPTIONS[pipeline]
        if pipeline == "lexicon":
            options = ["--model", str(self.folder / "lexicon")]
            code = f"objsent.load({self.lang!r}, method='lexicon').to_disk({options[1]!r})"
            _wait(_start(self.python, "-c", f"import objsent; {code}"))
        database = self.folder / f"{self.lang}.db"
        server = self._objsent("serve", "--port", 0, "--db", database, *options)
        assert server.stdout
        try:
            address = next(m[0] for line in server.stdout if (m := re.search(r"http://\S+", line)))
            _post(address, ["The first post"])
            start = time.perf_counter()
            for first in range(0, len(texts), _REQUEST_POSTS):
                _post(address, texts[first : first + _REQUEST_POSTS])
            return Timing(len(texts), time.perf_counter() - start)
        finally:
            server.send_signal(signal.SIGTERM)
            server.wait()

    def _objsent(self, command: str, *arguments: object) -> subprocess.Popen[str]:
        return _start(
            Path(self.python).with_name("objsent"), command, "--lang", self.lang, *arguments
        )

    def _file(self, texts: Iterable[str]) -> Path:
        with (path := self.folder / "posts.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        return path


def _start(*arguments: object) -> subprocess.Popen[str]:
    return subprocess.Popen(
        list(map(str, arguments)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | _ONE_THREAD,
        encoding="utf-8",
    )


def _wait(process: subprocess.Popen[str]) -> tuple[str, float]:
    """Returns what it printed, and its peak memory."""
    assert process.stdout
    printed = process.stdout.read()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"This failed: {process.args!r}\n{printed}")
    return printed, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _post(address: str, texts: Sequence[str]) -> None:
    body, headers = json.dumps({"texts": texts}).encode(), {"Content-Type": "application/json"}
    request = Request(f"{address}/api/analyze", body, headers)
    with build_opener(ProxyHandler({})).open(request) as response:
        response.read()
