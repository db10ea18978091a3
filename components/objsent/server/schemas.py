"""The bodies of requests and responses, as the OpenAPI document describes them."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from objsent.collectors.search import Network
from objsent.records import Polarity
from objsent.server import limits
from objsent.sources.lines import MAX_POST_LENGTH
from objsent.sources.posts import well_formed

# JSON may hold half an emoji.
_MENDED = BeforeValidator(lambda value: well_formed(value) if isinstance(value, str) else value)
_Text = Annotated[str, Field(max_length=MAX_POST_LENGTH), _MENDED]
_Label = Annotated[str, Field(max_length=1000), _MENDED]
_EXAMPLE = "I do not like rain, but I love the sunshine."
_VIEW = Field(None, description="With `view=true`: the text, cut into highlighted parts.")


def _in_utc(date: datetime) -> datetime:
    try:
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("the date is out of range") from None


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Texts(_Request):
    texts: list[_Text] = Field(max_length=limits.BODY_POSTS, examples=[[_EXAMPLE]])


class NewPost(BaseModel):
    text: _Text
    id: _Label | int | None = None
    author: _Label | None = None
    date: Annotated[datetime, AfterValidator(_in_utc)] | None = Field(
        None, description="In UTC unless it has an offset."
    )
    lang: _Label | None = Field(None, description="A post in another language is not analysed.")


class NewPosts(_Request):
    posts: list[NewPost] = Field(max_length=limits.BODY_POSTS, examples=[[{"text": _EXAMPLE}]])
    collection: _Label = Field("Added posts", min_length=1)


class FileOptions(_Request):
    name: str = Field(min_length=1, max_length=255, description="The file's name: posts.csv.")
    collection: str = Field("", max_length=1000, description="By default, the file's name.")
    text_column: str = ""
    id_column: str = ""
    author_column: str = ""
    date_column: str = ""
    lang_column: str = ""
    date_order: Literal["", "dmy", "mdy"] = ""
    sheet: str = ""
    encoding: str = Field("", pattern=r"^[ -~]*$")


class NewSearch(_Request):
    network: Network
    query: _Label = Field(examples=["#coffee"])
    limit: int = Field(ge=1, le=limits.SEARCH_POSTS, description="X charges for each post.")
    newer: bool = Field(False, description="Only posts written since this query last ran.")


class Words(BaseModel):
    text: str
    start: int
    end: int


class Opinion(BaseModel):
    object: str
    start: int = Field(description="Offsets count code points.")
    end: int
    polarity: Polarity
    confidence: float
    words: list[Words]
    target: str | None = Field(None, description="Only on a named target.")


class Record(BaseModel):
    id: int = Field(description="The text's place in the request, from 1.")
    text: str
    polarity: Polarity
    opinions: list[Opinion]
    view: dict[str, Any] | None = _VIEW


class StoredPost(BaseModel):
    number: int = Field(description="Identifies the post in this database.")
    id: str | None = Field(description="Its source's id.")
    text: str
    author: str
    date: str | None
    lang: str
    polarity: Polarity | None = Field(description="Null if it is in another language.")
    opinions: list[Opinion]
    view: dict[str, Any] | None = _VIEW


class PostPage(BaseModel):
    total: int
    posts: list[StoredPost]
    before: int | None = Field(description="Send this back for the next page. Null on the last.")


class Added(BaseModel):
    read: int
    added: int = Field(description="Posts that the collection did not hold yet.")


class Collection(BaseModel):
    id: int
    name: str
    posts: int


class Info(BaseModel):
    lang: str
    pipeline: str
    file_bytes: int = Field(description="The largest file that can be uploaded.")
