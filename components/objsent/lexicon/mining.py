"""Mining a lexicon from posts whose opinion words are labelled."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from objsent.lexicon.fitting import count_uses
from objsent.lexicon.formats import MAX_WEIGHT
from objsent.pipes.lexicon import Lexicon
from objsent.records import PostRecord
from objsent.text.kinds import Kind, kind_of
from objsent.text.reading import norm_words

_MIN_WORD_COUNT = 3
_MIN_PHRASE_USES = 3
_COMMON_USES = 12
_MIN_SHARE = 0.2
_MIN_SHARE_IF_COMMON = 0.05
_LONGEST_PHRASE = 4
_MIN_WEIGHT = 0.3
_RIDGE = 4.0
_SIGNS = {"positive": 1.0, "negative": -1.0, "neutral": 0.0}


def mine_entries(nlp: Language, posts: Sequence[PostRecord]) -> dict[str, float]:
    """Words and phrases that are often opinion words, and emoji, each with a first weight."""
    votes: dict[str, list[float]] = {}
    ngrams: Counter[str] = Counter()
    for post, doc in zip(posts, nlp.pipe(post["text"] for post in posts), strict=True):
        words = norm_words(doc)[0]
        ngrams.update(
            " ".join(words[start : start + size])
            for size in range(1, _LONGEST_PHRASE + 1)
            for start in range(len(words) - size + 1)
        )
        used = {
            (stretch["start"], stretch["end"]): _SIGNS[opinion["polarity"]]
            for opinion in post.get("opinions", ())
            for stretch in opinion.get("words", ())
        }
        for (start, end), sign in used.items():
            if span := doc.char_span(start, end):
                votes.setdefault(" ".join(t.norm_ for t in span), []).append(sign)
    return {
        entry: 2 * sum(signs) / (len(signs) + 1)
        for entry, signs in votes.items()
        if _is_opinion_word(entry, len(signs), ngrams[entry])
        and abs(sum(signs)) > len(signs) / 2
        and "_" not in entry.split()
    }


def _is_opinion_word(entry: str, uses: int, occurrences: int) -> bool:
    """A much-used word needs a smaller share: "sad" mostly states a mood, with no object."""
    share = _MIN_SHARE_IF_COMMON if uses >= _COMMON_USES else _MIN_SHARE
    return uses >= (1 if entry.isalpha() else _MIN_PHRASE_USES) and uses >= share * occurrences > 0


def mine_emoji(nlp: Language, posts: Sequence[PostRecord]) -> dict[str, float]:
    """Emoji and emoticons in use. Their weights are all to be fitted."""
    docs = nlp.pipe(post["text"] for post in posts)
    kinds = (Kind.EMOJI, Kind.EMOTICON)
    counts = Counter(
        token.norm_
        for doc in docs
        for token in doc
        if not token.is_alpha and kind_of(token.text) in kinds
    )
    return {name: 0.0 for name, count in counts.items() if count >= _MIN_WORD_COUNT}


def fit_mined(
    nlp: Language, entries: dict[str, float], posts: Sequence[PostRecord]
) -> dict[str, float]:
    """Ridge regression of post polarity on shifted matches, pulled towards the first weights."""
    from sklearn.linear_model import Ridge

    names = sorted(entries)
    lexicon = Lexicon.with_weights(nlp, dict.fromkeys(entries, 1.0))
    uses = count_uses(nlp, lexicon, posts, names, {name: name for name in names})
    first = np.array([entries[name] for name in names])
    wanted = MAX_WEIGHT * np.array([_SIGNS[post["polarity"]] for post in posts])
    fitted = first + Ridge(_RIDGE, solver="lsqr").fit(uses, wanted - uses @ first).coef_
    # Posts say how strong an opinion word is; its use as one says which way it points.
    fitted = np.where(first == 0, fitted, np.sign(first) * np.maximum(np.sign(first) * fitted, 0.6))
    weights = zip(names, fitted.clip(-MAX_WEIGHT, MAX_WEIGHT), strict=True)
    return {entry: round(float(w), 1) for entry, w in weights if abs(w) >= _MIN_WEIGHT}
