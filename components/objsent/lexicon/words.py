"""Mining words.txt, the list that guides spelling correction and hashtag splitting."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace

from spacy.language import Language

from objsent.pipes.normalizer import norms_of
from objsent.text.spelling import Speller, slips

_MIN_COUNT = 3
_SURE_COUNT = 20
_SLIP_RATIO = 30  # how much commoner than a slip its right spelling is
_SOUND_RATIO = 8
_ROMAN_NUMERALS = ["iii", "viii", "xiii", "xviii", "xxiii", "xxviii", "xxx"]  # look stretched


def mine_words(nlp: Language, texts: Iterable[str], dictionary: Container[str] = ()) -> list[str]:
    """The words in use, commonest first, less the stretched and the misspelt ones.

    A `dictionary` tells misspellings from words that merely sound alike, and vouches for rare
    words that would otherwise be corrected.
    """
    norms = norms_of(nlp)
    docs = (nlp.make_doc(unicodedata.normalize("NFC", text)) for text in texts)
    written = Counter(token.text for doc in docs for token in doc if token.is_alpha)
    counts: Counter[str] = Counter()
    for word, count in written.items():
        counts[word.lower()] += count
    blank = replace(norms, words=[]).speller
    frequent = {w: n for w, n in counts.most_common() if n >= _MIN_COUNT and blank.shorten(w) == w}
    misspelt = {
        word
        for word, count in frequent.items()
        if count <= _SURE_COUNT
        and any(frequent.get(fix, 0) >= _SLIP_RATIO * count for fix in slips(word))
    }
    if dictionary:
        misspelt.update(_misspelt_by_sound(frequent, written, blank, dictionary))
        misspelt.difference_update(" ".join(norms.abbreviations.values()).split())
    words = [word for word in frequent if word in dictionary or word not in misspelt]
    speller = replace(norms, words=words).speller
    words += sorted(w for w in counts if w in dictionary and speller.correct(w) != w)
    return words + _ROMAN_NUMERALS


def _misspelt_by_sound(
    counts: dict[str, int], written: Counter[str], speller: Speller, dictionary: Container[str]
) -> Iterable[str]:
    alike = defaultdict(list)
    for word in counts:
        alike[speller.sound(word)].append(word)
    for words in alike.values():
        for word in words:
            is_name = 2 * written[word] < counts[word]
            for other in words:
                commoner = counts[other] / counts[word]
                if word != other and word == speller.accents.strip(other):
                    if other in dictionary or _SOUND_RATIO * commoner > 1:
                        yield word
                elif commoner >= _SOUND_RATIO and not is_name:
                    yield word
