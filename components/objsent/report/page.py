"""The report as one HTML file that needs no other, and no network."""

import base64
import hashlib
import html
import json
from pathlib import Path

from objsent.aggregation.tally import Tally
from objsent.atomic import replacing
from objsent.report.data import Json, report_data

VIEWS = Path(__file__).parent / "views"
_START = """
const data = JSON.parse(document.getElementById("data").text);
objsent.showReport(document.querySelector("main"), data);
"""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{style}</style>
<body class="objsent">
<main><noscript>Save this report, and open it in a browser with JavaScript.</noscript></main>
<script type="application/json" id="data">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def write_report(path: str | Path, tally: Tally, title: str = "", by: str = "") -> None:
    """`title` says what the posts are, and `by` what their groups are."""
    with replacing(Path(path)) as file:
        file.write(report_html(report_data(tally, title, by)))


def report_html(data: Json) -> str:
    style = (VIEWS / "views.css").read_text(encoding="utf-8")
    script = (VIEWS / "views.js").read_text(encoding="utf-8") + _START
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return _PAGE.format(
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}",
        title=html.escape(" · ".join(filter(None, (data["title"], "objsent report")))),
        style=style,
        data=content.replace("<", "\\u003c"),  # nothing else can end a script element
        script=script,
    )


def _source(code: str) -> str:
    """Lets the browser run this code and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
