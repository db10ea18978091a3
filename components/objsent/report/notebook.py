"""One post in a notebook."""

import html
from dataclasses import dataclass

from spacy.tokens import Doc

from objsent.annotations import Analysis
from objsent.records import PostRecord
from objsent.report.highlights import Part, post_view
from objsent.report.page import VIEWS


@dataclass(frozen=True)
class Rendered:
    """A notebook shows it, and `str()` gives its HTML."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __str__(self) -> str:
        return self.html


def render(doc: Doc | PostRecord) -> Rendered:
    """An analysed Doc, or a line of `posts.jsonl`, with its objects and opinion words marked."""
    if not isinstance(doc, Doc | dict):
        raise TypeError("render() takes an analysed Doc: render(nlp(text)).")
    post = Analysis(doc).record if isinstance(doc, Doc) else doc
    style = (VIEWS / "views.css").read_text(encoding="utf-8").partition("/* Pages */")[0]
    parts = "".join(map(_part, post_view(post)["parts"]))
    # The last two classes keep MathJax from reading "$5 or $6" as a formula.
    classes = "objsent-post tex2jax_ignore mathjax_ignore"
    return Rendered(f'<style>{style}</style><p class="{classes}" dir="auto">{parts}</p>')


def _part(part: Part) -> str:
    text = html.escape(part["text"])
    if "role" not in part:
        return text
    sign = html.escape(part["polarity"])
    return f'<mark class="{part["role"]} {sign}" title="{sign}">{text}</mark>'
