"""The pipeline, the store and the jobs, working together."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from functools import partial

from objsent.aggregation.ontology import Ontology
from objsent.collectors.pages import CollectedPost
from objsent.collectors.search import Bookmark, Search
from objsent.runs.chunks import chunks_of
from objsent.server.jobs import Job, Jobs, Progress
from objsent.server.pipeline import SharedPipeline
from objsent.server.uploads import Upload, with_api_names
from objsent.sources.columns import language_code
from objsent.sources.posts import Post
from objsent.store.database import Database
from objsent.store.posts import Fingerprints, Posts
from objsent.store.reports import Reports
from objsent.store.search import find_posts


class Service:
    def __init__(self, pipeline: SharedPipeline, database: Database, ontology: Ontology) -> None:
        self.pipeline = pipeline
        self.posts = Posts(database, pipeline)
        self.reports = Reports(database, ontology)
        self.find = partial(find_posts, database, ontology)
        self.jobs = Jobs(database)
        self.uploads = database.path.with_name(f".{database.path.name}.uploads")
        shutil.rmtree(self.uploads, ignore_errors=True)  # what a killed server left

    def add(self, collection: str, posts: Iterable[Post]) -> Iterator[tuple[int, int]]:
        """Yields how many were read and added, as each batch is stored."""
        fingerprints = Fingerprints()
        for batch in chunks_of(posts):
            yield len(batch), self.posts.add(collection, batch, fingerprints)

    def add_file(self, collection: str, upload: Upload) -> Job:
        def work(progress: Progress) -> None:
            try:
                for read, added in self.add(collection, upload.posts()):
                    progress.advance(read, added)
            finally:
                upload.discard()

        total = upload.check()
        return self.jobs.start(Job(collection=collection, total=total, notes=upload.notes), work)

    def add_search(self, search: Search, limit: int, newer: bool) -> Job:
        collection = f"{search.network}: {search.query}"

        def work(progress: Progress) -> str:
            saved, known = self.posts.collected(collection)
            pages = search.pages(
                limit, Bookmark(**saved), known, progress.tell, newer=newer, sleep=progress.sleep
            )
            for page, bookmark in pages:
                posts = list(map(_post, page))
                added = self.posts.add(collection, posts, Fingerprints(), asdict(bookmark))
                progress.advance(len(posts), added)
            return with_api_names(bookmark.outcome)

        return self.jobs.start(Job(collection=collection, total=limit), work)


def _post(post: CollectedPost) -> Post:
    date = datetime.fromisoformat(post["date"]) if post["date"] else None
    lang = language_code(post["lang"] or "")
    return Post(0, post["text"], post["id"], post["author"], date, lang)
