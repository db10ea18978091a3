"""X, Mastodon and Bluesky as their docs describe them, on one loopback port."""

import base64
import html
import json
import os
import socket
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

SECRET = "s3cret-of-the-tests"
TEXTS = ("I love the coffee", "The wifi is terrible", "We sat outside")
HANG, DROP = object(), object()  # faults: no answer, and a closed connection


class Networks(ThreadingHTTPServer):
    """`faults` maps the number of a search request, from 1, to (status, body, headers)."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts, self.searches, self.logins, self.faults, self.instance = [], [], [], {}, {}
        self.started = int(time.time()) - 86_400
        self.hanging, self.released = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def publish(self, count=1, text=None, **fields):
        """Adds newer posts. `fields` go into what a network sends."""
        for number in range(len(self.posts), len(self.posts) + count):
            moment = self.started + number
            post = {
                "id": str((moment * 1000 - 1_288_834_974_657) << 22),
                "text": text or f"{TEXTS[number % 3]} {number}",
                "user": f"user{number}",
                "date": datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z"),
                "fields": fields,
            }
            self.posts.insert(0, post)

    def texts(self):
        return [post["text"] for post in self.posts]

    def between(self, after, before):
        return [p for p in self.posts if int(after or 0) < int(p["id"]) < int(before or 2**63)]

    def x(self, query):
        size = int(query.get("max_results", 10))
        week_ago = (int(time.time() - 7 * 86_400) * 1000 - 1_288_834_974_657) << 22
        if not 10 <= size <= 100 or int(query.get("since_id", week_ago)) < week_ago:
            return 400, {"errors": [{"message": "A parameter is not valid"}]}
        found = self.between(query.get("since_id"), query.get("next_token"))
        asked = {"id", "text", *query.get("tweet.fields", "").split(",")}
        tweets = [
            {"id": p["id"], "text": html.escape(p["text"], quote=False), "author_id": p["user"]}
            | {"created_at": p["date"], "lang": "en", **p["fields"]}
            for p in found[:size]
        ]
        body = {"meta": {"result_count": len(tweets)}}
        if tweets:
            body["data"] = [{k: v for k, v in tweet.items() if k in asked} for tweet in tweets]
            body["meta"]["newest_id"] = tweets[0]["id"]
        if found[size:]:
            body["meta"]["next_token"] = tweets[-1]["id"]
        return 200, body

    def status(self, post):
        return {
            "id": post["id"],
            "uri": f"https://toots.example/{post['id']}",
            "content": f"<p>{html.escape(post['text'])}</p>",
            "account": {"id": "1", "acct": post["user"]},
            "created_at": post["date"],
            "language": "en",
            "reblog": None,
            **post["fields"],
        }

    def timeline(self, query):
        found = self.between(query.get("since_id"), query.get("max_id"))
        page = found[: min(int(query.get("limit", 20)), 40)]
        link = page and {"Link": f'<{self.url}/tag?max_id={page[-1]["id"]}>; rel="next"'}
        return 200, list(map(self.status, page)), link or {}

    def toot_search(self, query):
        found = self.between(query.get("min_id"), None)[int(query.get("offset", 0)) :]
        page = found[: min(int(query.get("limit", 20)), 40)]
        return 200, {"accounts": [], "hashtags": [], "statuses": list(map(self.status, page))}

    def bluesky(self, query):
        since = datetime.fromisoformat(query.get("since", "2000-01-01T00:00Z"))
        found = self.between(None, query.get("cursor"))
        found = [post for post in found if datetime.fromisoformat(post["date"]) >= since]
        size = int(query.get("limit", 25))
        views = [
            {
                "uri": f"at://did:plc:a/app.bsky.feed.post/{p['id']}",
                "cid": "bafyreia",
                "author": {"did": "did:plc:a", "handle": p["user"]},
                "indexedAt": p["date"],
                "record": {"$type": "app.bsky.feed.post", "text": p["text"], "langs": ["en"]}
                | {"createdAt": p["date"], **p["fields"]},
            }
            for p in found[:size]
        ]
        return 200, {"posts": views} | ({"cursor": found[size - 1]["id"]} if found[size:] else {})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query, path = dict(parse_qsl(url.query)), unquote(url.path)
        if "/instance" in path:
            return self.answer(200, {"version": "4.2.0", **server.instance})
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        server.searches.append({"path": path, "token": token, **query})
        if fault := server.faults.get(len(server.searches)):
            if fault is HANG:
                server.hanging.set()
                server.released.wait(30)
            return None if fault in (HANG, DROP) else self.answer(*fault)
        if path.startswith("/api/v1/timelines/tag/"):
            return self.answer(*server.timeline(query))
        if token != SECRET and not token.endswith(".c2ln"):
            return self.answer(401, {"error": f"Bad token {token}", "message": "Unauthorized"})
        routes = {
            "/2/tweets/search/recent": server.x,
            "/api/v2/search": server.toot_search,
            "/xrpc/app.bsky.feed.searchPosts": server.bluesky,
        }
        return self.answer(*routes[path](query))

    def do_POST(self):
        login = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.logins.append(login)
        if login["password"] != SECRET:
            return self.answer(401, {"error": "AuthenticationRequired", "message": str(login)})
        claims = base64.urlsafe_b64encode(json.dumps({"exp": int(time.time()) + 7200}).encode())
        jwt = f"e30.{claims.decode().rstrip('=')}.c2ln"
        session = {"accessJwt": jwt, "refreshJwt": jwt, "did": "did:plc:me", "handle": "me.test"}
        return self.answer(200, session)

    def answer(self, status, body, headers=None):
        is_json = not isinstance(body, bytes)
        content = json.dumps(body).encode() if is_json else body
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if is_json else "text/html")
        self.send_header("Content-Length", str(len(content)))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def confine(monkeypatch, ports):
    """Refuses every look-up and connection but to these loopback ports. Returns those tried."""
    strays, connect, look_up = [], socket.socket.connect, socket.getaddrinfo

    def check(host, port, *_):
        if host != "127.0.0.1" or port not in ports:
            strays.append((host, port))
            raise SystemExit(f"Tried to open {host}:{port}")  # no client catches and retries this

    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: check(*a) or look_up(*a, **k))
    monkeypatch.setattr(socket.socket, "connect", lambda s, to: check(*to) or connect(s, to))
    return strays


def confined_command(ports, *arguments):
    """Arguments for Python to run `objsent` under `confine`."""
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "import pytest, tests.networks as n; from objsent.cli.app import main; "
        f"n.confine(pytest.MonkeyPatch(), {set(ports)}); main()"
    )
    return ["-c", code, *map(str, arguments)]


@pytest.fixture
def networks(monkeypatch):
    """Points every client at the mock. A test that opens another address fails."""
    for module in ("tweepy", "mastodon", "atproto", "filelock"):
        pytest.importorskip(module, reason="needs the collect extra")
    server = Networks()
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name in ("X_URL", "MASTODON_URL", "BLUESKY_URL"):
        monkeypatch.setenv(name, server.url)
    for name in ("X_BEARER_TOKEN", "MASTODON_TOKEN", "BLUESKY_PASSWORD"):
        monkeypatch.setenv(name, SECRET)
    monkeypatch.setenv("BLUESKY_HANDLE", "@me.test")
    server.ports = {server.server_port}
    server.strays = confine(monkeypatch, server.ports)
    yield server
    server.close()
    assert not server.strays
