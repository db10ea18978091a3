"""`objsent serve`: the REST API and the web page."""

import os
import socket
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Console
from rich.progress import Progress
from typer import Option

from objsent.aggregation.ontology import Ontology
from objsent.cli.options import Fast, Lang, Model, OntologyFile, Targets
from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.loading import load
from objsent.loopback import is_loopback
from objsent.runs.analyser import Analyser
from objsent.sources.targets import read_targets

if TYPE_CHECKING:
    from objsent.store.posts import Posts

_SHORTEST_TOKEN = 16


def serve(
    db: Annotated[
        Path | None, Option(help="The SQLite file.", show_default="objsent-LANG.db")
    ] = None,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs OBJSENT_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        Option(help="A host name that clients use. Needs OBJSENT_TOKEN.", metavar="NAME"),
    ] = None,
    lang: Lang = "en",
    fast: Fast = False,
    model: Model = None,
    targets: Targets = None,
    ontology: OntologyFile = None,
) -> None:
    """Serve a web page and a REST API to analyse, collect, store and search posts."""
    require_extra("serve", "Serving", "fastapi", "uvicorn", "fastapi_offline", "filelock")
    import uvicorn

    from objsent.server.app import make_app
    from objsent.server.pipeline import SharedPipeline
    from objsent.server.service import Service
    from objsent.store.database import Database

    hosts = [host, *(allow_host or ())]
    token = _token(hosts)
    concepts = Ontology.load(ontology) if ontology else Ontology()
    named = read_targets(targets) if targets else None
    analyser = Analyser(partial(load, lang, fast=fast, model=model, targets=named))
    title = Path(model).name if model else f"{'fast' if fast else 'default'} pipeline"
    pipeline = SharedPipeline(analyser, title)
    db = db or Path(f"objsent-{pipeline.lang}.db")
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    with _listen(host, port) as listener, closing(Database(db, pipeline.lang)) as database:
        service = Service(pipeline, database, concepts)
        _update(service.posts, console)
        # No access log: addresses hold what people search for.
        config = uvicorn.Config(
            make_app(service, token, hosts), log_level="warning", timeout_graceful_shutdown=5
        )
        address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        console.print(f"Serving http://{address} from {db}. Ctrl-C stops.")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        service.jobs.stop()


def _token(hosts: list[str]) -> str:
    token = os.environ.get("OBJSENT_TOKEN", "").strip()
    is_strong = len(token) >= _SHORTEST_TOKEN and token.isascii()
    if not is_strong and (token or not all(map(is_loopback, hosts))):
        raise InputError(
            f"Set OBJSENT_TOKEN to a secret of {_SHORTEST_TOKEN} or more ASCII characters; a "
            "server that others can reach needs one. To make one: "
            'python -c "import secrets; print(secrets.token_urlsafe())"'
        )
    return token


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"{error.strerror}. Choose another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def _update(posts: "Posts", console: Console) -> None:
    """So that no report mixes the results of two pipelines."""
    if outdated := posts.count_outdated():
        console.print(
            f"{outdated:,} stored posts were analysed with another pipeline, version or targets. "
            "Analysing them again. To keep them apart instead, press Ctrl-C and use another --db."
        )
        with Progress(console=console, transient=True) as progress:
            task = progress.add_task("Analysing", total=outdated)
            for done in posts.update_outdated():
                progress.advance(task, done)
