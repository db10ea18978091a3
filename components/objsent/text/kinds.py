"""What kind of token a string is."""

from enum import StrEnum

import regex


class Kind(StrEnum):
    SPACE = "space"
    URL = "url"
    RETWEET = "retweet"
    MENTION = "mention"
    HASHTAG = "hashtag"
    EMOTICON = "emoticon"
    EMOJI = "emoji"
    NUMBER = "number"
    WORD = "word"
    PUNCTUATION = "punctuation"


# Letters, digits and accents. The marks that follow an emoji belong to no word.
WORD_CHARACTER = r"[[\p{L}\p{N}\p{M}_]--[\ufe0e\ufe0f\u20e3]]"
_W = WORD_CHARACTER
EMOTICONS = {
    "happy": r"(?:[:;=]['^-]?(?:[)\]]++|D++|[Pp3*])|\([:;]|\^_*+\^|[xX]D++)",
    "sad": r"(?:[:;=]['-]?(?:[(\[]++|[/\\|Ss])|\):|D:|-_++-|>[_.]<|T_T)",
    "heart": r"(?:<|&lt;)3++",
    "broken_heart": r"(?:<|&lt;)/3++",
}
# In order of priority. No pattern backtracks far, so tokenising takes linear time.
PATTERNS = {
    Kind.SPACE: r"[\s\p{Cf}\ufe0e\ufe0f]++|&nbsp;",
    Kind.URL: r"(?i:https?://|www\.|pic\.twitter\.com/)[^\s<>\"]*[^\s<>\".,;:!?)\]]|\{link\}",
    Kind.RETWEET: rf"RT(?!{_W})",
    Kind.MENTION: rf"(?<!{_W})@{_W}++",
    Kind.HASHTAG: rf"#{_W}++",
    Kind.EMOTICON: rf"(?!(?<={_W})(?:[()]:|:[3sS]))(?:{'|'.join(EMOTICONS.values())})(?!{_W})",
    Kind.EMOJI: r"\p{Regional_Indicator}{1,2}|(?=\p{Extended_Pictographic})\X",
    Kind.NUMBER: rf"\d++(?:[.,:]\d++){{0,6}}+(?!{_W})",
    Kind.WORD: rf"\p{{L}}(?:\.\p{{L}}(?!{_W}))++|"  # U.S
    rf"{_W}++(?:['’`´](?![sS](?!{_W})){_W}++)*+|(?<={_W})['’`´][sS](?!{_W})",
    Kind.PUNCTUATION: r"&#?\w{2,6};|[!?]++|\.++|-++|\X",
}
_KIND = regex.compile("|".join(f"(?P<{k}>{pattern})" for k, pattern in PATTERNS.items()), regex.V1)


def kind_of(token: str) -> Kind:
    if match := _KIND.fullmatch(token):
        return Kind(str(match.lastgroup))
    return Kind.WORD if any(map(str.isalnum, token)) else Kind.PUNCTUATION
