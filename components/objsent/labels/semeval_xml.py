"""SemEval's aspect-based XML, in its 2014 and its 2015-2016 form."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from objsent.errors import InputError
from objsent.records import OpinionRecord, Polarity, PostRecord

_SIGNS: dict[str, tuple[Polarity, ...]] = {
    "positive": ("positive",),
    "negative": ("negative",),
    "neutral": ("neutral",),
    "conflict": ("positive", "negative"),
}


def read_semeval_xml(path: Path) -> Iterator[PostRecord]:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: not valid XML ({error}).") from None
    for number, sentence in enumerate(root.iter("sentence"), 1):
        opinions: list[OpinionRecord] = []
        for aspect in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
            name = aspect.get("term") or aspect.get("target", "NULL")
            if name == "NULL":
                continue
            try:
                start, end = int(aspect.attrib["from"]), int(aspect.attrib["to"])
                signs = _SIGNS[aspect.attrib["polarity"]]
            except (KeyError, ValueError):
                raise InputError(
                    f"{path}, sentence {number}: {name!r} needs whole numbers in `from` and `to`, "
                    f"and a `polarity` among {', '.join(_SIGNS)}."
                ) from None
            for sign in signs:
                opinion = OpinionRecord(object=name, start=start, end=end, polarity=sign)
                if opinion not in opinions:  # one aspect is listed once per category
                    opinions.append(opinion)
        yield {"text": sentence.findtext("text", ""), "opinions": opinions}
