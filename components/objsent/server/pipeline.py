"""One pipeline for all requests and jobs."""

import threading
from collections.abc import Sequence

from objsent.records import PostRecord
from objsent.runs.analyser import Analyser
from objsent.runs.chunks import chunks_of, job_of
from objsent.sources.posts import Post


class SharedPipeline:
    """Its users take turns chunk by chunk, since a spaCy pipeline is not safe across threads."""

    def __init__(self, analyser: Analyser, title: str) -> None:
        self._analyser, self.title = analyser, title
        self.lang: str = analyser.nlp.vocab.lang
        self.fingerprint = analyser.fingerprint()
        self._lock, self._next_in_line = threading.Lock(), threading.Lock()

    def records(self, posts: Sequence[Post]) -> list[PostRecord]:
        records = []
        for job in map(job_of, chunks_of(posts)):
            with self._next_in_line:  # or a long request would win the lock again each time
                self._lock.acquire()
            try:
                records += self._analyser.records(job)
            finally:
                self._lock.release()
        return records
