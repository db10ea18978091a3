"""The routes under /api. Their docstrings are the text of the OpenAPI document."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from orjson import dumps
from starlette.requests import ClientDisconnect

from objsent.collectors.search import Search
from objsent.errors import InputError
from objsent.records import Polarity
from objsent.report.data import post_view
from objsent.report.page import report_html
from objsent.server import limits, schemas
from objsent.server.jobs import Job
from objsent.server.service import Service
from objsent.server.uploads import Upload
from objsent.sources.columns import Columns, language_code
from objsent.sources.posts import Post
from objsent.store.reports import ALL_POSTS
from objsent.store.search import Filter


async def _service(request: Request) -> Service:
    return request.app.state.service  # type: ignore[no-any-return]


Served = Annotated[Service, Depends(_service)]
_MAX_NUMBER = 2**63 - 1
Number = Annotated[int, Path(ge=1, le=_MAX_NUMBER)]
InCollection = Annotated[int, Query(ge=0, le=_MAX_NUMBER, description="Its id; 0 for all posts.")]
_COLUMN_ROLES = ("text", "id", "author", "date", "lang")
_FILE_BODY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

router = APIRouter()


@router.post("/analyze", tags=["Analyse"], response_model=list[schemas.Record])
def analyze(service: Served, body: schemas.Texts, view: bool = False) -> Response:
    """The records of `posts.jsonl`, one for each text, in order. Nothing is stored."""
    records = service.pipeline.records([Post(n, text, n) for n, text in enumerate(body.texts, 1)])
    return _json(_with_views(records) if view else records)


@router.post("/posts", tags=["Add"])
def add_posts(service: Served, body: schemas.NewPosts) -> schemas.Added:
    """Analyse and store posts. Sending them again adds nothing."""
    posts = [
        Post(n, p.text, p.id, p.author or "", p.date, language_code(p.lang or ""))
        for n, p in enumerate(body.posts, 1)
    ]
    added = sum(added for _, added in service.add(body.collection, posts))
    return schemas.Added(read=len(posts), added=added)


@router.post(
    "/files",
    tags=["Add"],
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": _FILE_BODY}},
)
async def add_file(
    service: Served, request: Request, options: Annotated[schemas.FileOptions, Query()]
) -> Job:
    """The body is any file that `objsent analyze` reads. It is checked, then a job adds it."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the body: curl --data-binary @FILE.")
    chosen = {role: getattr(options, f"{role}_column") for role in _COLUMN_ROLES}
    columns = Columns(**chosen, date_order=options.date_order, sheet=options.sheet)
    upload = Upload(service.uploads, options.name, columns, options.encoding)
    try:
        with upload.path.open("wb") as file:
            async for piece in request.stream():
                file.write(piece)
        return await run_in_threadpool(service.add_file, options.collection or options.name, upload)
    except BaseException as error:
        upload.discard()
        if isinstance(error, ClientDisconnect):
            raise InputError("The upload was cut short.") from None
        raise


@router.post("/searches", tags=["Add"], status_code=202)
def search_network(service: Served, body: schemas.NewSearch) -> Job:
    """A job collects posts in the server's language, from where this query last stopped.

    The networks' addresses and credentials come only from the server's environment.
    """
    search = Search(body.network, body.query, language_code(service.pipeline.lang))
    return service.add_search(search, body.limit, body.newer)


@router.get("/jobs", tags=["Jobs"])
def list_jobs(service: Served) -> list[Job]:
    """The last hundred, latest first."""
    return service.jobs.recent()


@router.get("/jobs/{id}", tags=["Jobs"])
def get_job(service: Served, id: Number) -> Job:
    for job in service.jobs.recent():
        if job.id == id:
            return job
    raise HTTPException(404, "No such job.")


@router.post("/jobs/{id}/stop", tags=["Jobs"])
def stop_job(service: Served, id: Number) -> Job:
    """The posts so far are kept."""
    service.jobs.stop(id)
    return get_job(service, id)


@router.get("/posts", tags=["Browse"], response_model=schemas.PostPage)
def search_posts(
    service: Served,
    q: Annotated[
        str, Query(max_length=500, description='Words, a "phrase", an object or a concept.')
    ] = "",
    about: Annotated[
        str, Query(max_length=5000, description="Only opinions on this object or concept.")
    ] = "",
    polarity: Annotated[
        Polarity | None, Query(description="The post's; with `about`, the opinion's.")
    ] = None,
    collection: InCollection = ALL_POSTS,
    id: Annotated[str, Query(description="The source's id for a post.")] = "",
    before: Annotated[int, Query(ge=0, le=_MAX_NUMBER, description="From the last page.")] = 0,
    limit: Annotated[int, Query(ge=1, le=limits.PAGE_POSTS)] = 50,
    view: bool = False,
) -> Response:
    """Stored posts, the last added first."""
    total, found = service.find(Filter(q, about, polarity or "", collection, id), limit + 1, before)
    posts = _with_views(found[:limit]) if view else found[:limit]
    onward = posts[-1]["number"] if found[limit:] else None
    return _json({"total": total, "posts": posts, "before": onward})


@router.delete("/posts/{number}", tags=["Delete"], status_code=204)
def delete_post(service: Served, number: Number) -> None:
    """Remove a post from every collection, report and search."""
    if not service.posts.delete(number):
        raise HTTPException(404, "No such post.")


@router.get("/collections", tags=["Browse"])
def list_collections(service: Served) -> list[schemas.Collection]:
    return [schemas.Collection(**found._asdict()) for found in service.posts.collections()]


@router.delete("/collections/{id}", tags=["Delete"], status_code=204)
def delete_collection(service: Served, id: Number) -> None:
    """Its posts go too, but for those that another collection holds."""
    names = {found.id: found.name for found in service.posts.collections()}
    if id not in names:
        raise HTTPException(404, "No such collection.")
    service.jobs.check_idle(names[id])
    service.posts.delete_collection(id)


@router.get("/report", tags=["Browse"], response_model=dict[str, Any])
def get_report(service: Served, collection: InCollection = ALL_POSTS) -> Response:
    """The tally: `totals`, and `objects` with their counts, reasons, trends and examples."""
    return Response(_report(service, collection), media_type="application/json")


@router.get("/report.html", tags=["Browse"], response_class=Response)
def download_report(service: Served, collection: InCollection = ALL_POSTS) -> Response:
    """The same as one file that works offline."""
    page = report_html(json.loads(_report(service, collection)))
    download = {"Content-Disposition": 'attachment; filename="report.html"'}
    return Response(page, media_type="text/html", headers=download)


@router.get("/info", tags=["Analyse"])
def get_info(service: Served) -> schemas.Info:
    pipeline = service.pipeline
    return schemas.Info(lang=pipeline.lang, pipeline=pipeline.title, file_bytes=limits.FILE_BYTES)


def _report(service: Service, collection: int) -> str:
    if data := service.reports.json(collection):
        return data
    raise HTTPException(404, "No such collection.")


def _with_views(posts: list[Any]) -> list[Any]:
    return [post | {"view": post_view(post)} for post in posts]


def _json(content: object) -> Response:
    """Without FastAPI's validation of what we made ourselves."""
    return Response(dumps(content, float), media_type="application/json")
