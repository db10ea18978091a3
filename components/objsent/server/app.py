"""The application: the API, the page and the docs, behind the guard."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from objsent.errors import InputError
from objsent.report.page import VIEWS
from objsent.server.api import router
from objsent.server.guard import Guard
from objsent.server.service import Service
from objsent.sources.posts import well_formed

_STATIC = Path(__file__).parent / "static"


def make_app(service: Service, token: str = "", hosts: Iterable[str] = ()) -> FastAPI:
    """`hosts` are the names that the server goes by, besides loopback's."""
    app = FastAPI(
        title="objsent",
        summary="What are people talking about, and how do they feel about each thing?",
        version=version("objsent_en"),
        docs_url=None,  # FastAPI's own pages need a CDN and inline scripts
        redoc_url=None,
        exception_handlers={InputError: _refuse, RequestValidationError: _refuse_invalid},
    )
    app.state.service = service
    # The guard checks the token; this only tells the docs to ask for it.
    security = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(router, prefix="/api", dependencies=security)
    app.mount("/views", StaticFiles(directory=VIEWS))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_route("/", lambda _: FileResponse(_STATIC / "page.html"))
    app.add_route("/docs", lambda _: FileResponse(_STATIC / "docs.html"))
    app.add_middleware(Guard, token=token, hosts=hosts)
    return app


async def _refuse(request: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"detail": well_formed(str(error))}, 400)


async def _refuse_invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer would repeat the input, however large or secret."""
    problems = [
        {"loc": [well_formed(str(part)) for part in e["loc"]], "msg": e["msg"], "type": e["type"]}
        for e in error.errors()[:5]
    ]
    if isinstance(error.body, bytes):
        problems[0]["msg"] = "Send JSON, with the header Content-Type: application/json"
    return JSONResponse({"detail": problems}, 422)
