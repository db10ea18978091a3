"""A real server on a loopback port, with the fast pipeline and a database of its own."""

import socket
import threading
import time
from contextlib import closing, contextmanager

import pytest

for module in ("fastapi", "uvicorn", "fastapi_offline", "filelock", "httpx"):
    pytest.importorskip(module, reason="needs the serve and dev extras")

import httpx  # noqa: E402
import uvicorn  # noqa: E402

from objsent.aggregation.ontology import Ontology  # noqa: E402
from objsent.runs.analyser import Analyser  # noqa: E402
from objsent.server.app import make_app  # noqa: E402
from objsent.server.pipeline import SharedPipeline  # noqa: E402
from objsent.server.service import Service  # noqa: E402
from objsent.store.database import Database  # noqa: E402

TOKEN = "a-token-for-the-tests"
ONTOLOGY = '[concepts]\ndrinks = ["coffee", "tea"]\n'


class Client(httpx.Client):
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        super().__init__(base_url=f"{self.url}/api", trust_env=False, timeout=60)

    def read(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def add(self, *texts, collection="typed"):
        posts = [text if isinstance(text, dict) else {"text": text} for text in texts]
        body = {"posts": posts, "collection": collection}
        return self.post("posts", json=body).raise_for_status().json()["added"]

    def upload(self, content, name="posts.csv", **options):
        return self.post("files", params={"name": name, **options}, content=content)

    def follow(self, response, until=lambda job: job["state"] != "running"):
        assert response.status_code == 202, response.text
        deadline = time.monotonic() + 60
        while not until(job := self.read(f"jobs/{response.json()['id']}")):
            assert time.monotonic() < deadline, job
            time.sleep(0.05)
        return job

    def texts(self, **query):
        return [post["text"] for post in self.read("posts", **query)["posts"]]

    def counts(self, collection=0):
        objects = self.read("report", collection=collection)["objects"]
        return {row["name"]: (row["positive"], row["negative"]) for row in objects}


@pytest.fixture(scope="session")
def pipeline(fast):
    return SharedPipeline(Analyser(lambda: fast), "fast pipeline")


@contextmanager
def serving(pipeline, networks, folder, token="", hosts=()):
    (folder / "ontology.toml").write_text(ONTOLOGY)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Database(folder / "posts.db", "en")) as database,
        Client(port := listener.getsockname()[1]) as client,
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        networks.ports.add(port)
        service = Service(pipeline, database, Ontology.load(folder / "ontology.toml"))
        server = uvicorn.Server(
            uvicorn.Config(make_app(service, token, hosts), log_config=None, lifespan="off")
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = server.force_exit = True
            thread.join()
            service.jobs.stop()


@pytest.fixture
def api(pipeline, networks, tmp_path):
    with serving(pipeline, networks, tmp_path) as client:
        yield client
