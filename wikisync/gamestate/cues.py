"""Words that show what a sentence may be saying of a variable, whether or not it can be read."""

import re
from functools import lru_cache

from wikisync.english.lexicon import NUMBER_WORDS, both_numbers, senses
from wikisync.gamestate.variables import Bearing
from wikisync.patterns import regex
from wikisync.wikitext.visible import key

MOST_KEPT = 32768  # sentences: each is read again after every amendment

# Most sentences can be passed over without being parsed.
SAYS_EACH_HAS = regex(
    r"(?:Each|Every|All|For each[^,]*,?|There|\w+s (?:each |all )?(?=have))[^,]*?\b(?:ha(?:s|ve)|"
    r"is|are|exists?|holds?|keeps?|owns?|possess\w*|carr(?:y|ies)|maintains?|tracks?|belongs?)\b"
)
_OF_A_VALUE = regex(r"\b(?:tracked|default|start|begin|initial|integer|recorded)")
_MAY_REMARK = regex(
    r"\b(?:tracked|integer|(?:is|are|be) (?:an?|at|non|numbers|between|either)\b|(?:non)?negative|"
    r"at (?:most|least)\b|join|start|begin|be \w+(?:, \w+)*,? or\b|blank|empty|attempt|list of|"
    r"recorded|following|values?\b|from \d)"
)
NEVER = r"(?:not|never|cannot|can't|no \w[^,;]{0,60}? (?:may|can|shall))\b[^,;]*?\b"
_BEYOND = rf"(?:{NEVER}|would\b[^,;]*\b)"
_HOLD = r"(?:have|hold|carry|keep|own|store|possess|contain) "
_MAY_HOLD = rf"(?:can|may|must)(?: only| always)? (?:be |{_HOLD})"
_MAY_NOT = r"(?:cannot|can't|(?:can|may|must|shall) (?:not|never)) "
_CUE_WORDS: dict[Bearing, str] = {
    "default": r"default(?:s|ing|\W*$|[,;:)]| (?:to|is|of|for|value|\d|(?-i:[A-Z])))|by default|"
    r"initial|(?:start|begin)\w* (?:out |off |the \w+ )?(?:with|at|as|from)\b(?! the "
    r"(?:start|end))|starting \w+|newcomers?\b|new \w+s? (?:ha[sv]e?|gets?|receives?|is|are)\b|"
    r"(?:who|on|upon) join",
    "maximum": r"max(?<!to a max)(?:imum)?\b|cap(?:ped|s)?\b|ceiling|upper\b|limit(?<!no limit)|"
    r"tops out|highest (?:possible|value)|(?:above|over|exceeds?) \d+.*\b(?:sets?|instead|lost)\b|"
    rf"{_MAY_HOLD}(?:at most|up to|no more than|only \d)|{_MAY_NOT}{_HOLD}|"
    rf"rang(?:e|es|ing)\b|{_BEYOND}(?:exceed|above|beyond|over|past|twice|(?:more|greater|higher)\b)",
    "minimum": r"minimum(?<!to a minimum)\b|floor\b|lower (?:bound|limit)|rang(?:e|es|ing)\b|"
    r"lowest (?:possible|value)|(?:below|under) \d+.*\b(?:sets?|instead)\b|"
    rf"{_BEYOND}(?:below|under|negative|(?:less|fewer|lower)\b)",
    "type": r"(?:possible|legal|valid|allowed|permitted) values|(?:must|can only|may only)"
    r"(?: always| only)? (?:be|hold|take)\b|is (?:always|either|one of)\b|multiple of\b",
}
CUES = {bearing: regex(rf"(?i)\b(?=\w)(?:{words})") for bearing, words in _CUE_WORDS.items()}
# What a player may do with a value is no part of what the value is.
OF_PLAY = regex(
    r"^(?:As an?|At any time|Once (?:an?|per|each))\b|\b(?:spend|pay|gain|lose)s?\b|atomic action"
    r"|^(?:If|When|Whenever|While|After)\b(?!.*\b(?:would|joins?|instead|set to)\b)"
)
OF_SEVERAL = regex(r"(?:These|They|Both|Each of these)\b")
_WORD_OR_FIGURE = regex(r"[a-z]+|(?<!\w)-?[0-9]{1,18}(?:,[0-9]{3}){0,5}")
_REFERS_BACK = regex(
    r"(?:Its?|This|These|They|Their|Both|Each of these|The (?:default|possible|only))\b"
)


def figures(text: str) -> list[int]:
    """In digits or in words, but "one" is a figure only in a comparison."""
    words = _WORD_OR_FIGURE.findall(re.sub(r"(?:least|most|than|exactly) one\b", "1", text.lower()))
    spelt = [NUMBER_WORDS[x] for x in words if x in NUMBER_WORDS and x != "one"]
    return spelt + [int(x.replace(",", "")) for x in words if x[-1].isdigit()]


@lru_cache(maxsize=MOST_KEPT)
def named_in(text: str, names: tuple[str, ...]) -> list[int]:
    """Which of the names it uses, in any case or number. "Oil Price" does not name Oil."""
    low, found = text.lower(), []
    for form, places in _forms(names):
        if form in low:
            low, times = re.subn(rf"\b{re.escape(form)}\b", "", low)
            found += places if times else []
    return sorted(set(found))


@lru_cache(maxsize=256)
def _forms(names: tuple[str, ...]) -> list[tuple[str, list[int]]]:
    """The longest first, each with the names that it is a form of."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        for form in filter(None, both_numbers(key(name)) if name else ()):
            places.setdefault(form, []).append(at)
    return sorted(places.items(), key=lambda each: -len(each[0]))


def bearings(text: str) -> list[Bearing]:
    return [bearing for bearing, cue in CUES.items() if cue.search(text)]


@lru_cache(maxsize=MOST_KEPT)
def may_declare(text: str) -> bool:
    return bool(SAYS_EACH_HAS.match(text) or _OF_A_VALUE.search(text)) and not is_an_order(text)


@lru_cache(maxsize=MOST_KEPT)
def may_remark(text: str) -> bool:
    low = text.lower()
    return bool(_MAY_REMARK.search(low) or bearings(low)) and not is_an_order(text)


@lru_cache(maxsize=MOST_KEPT)
def may_refer_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(text) or CUES["default"].search(text.lower()))


def is_an_order(text: str) -> bool:
    first, second, *_ = [*re.sub(r"^(?:\w+: )?(?:If [^,]*, )?", "", text).split(), "", ""]
    return first.lower() in senses() and second not in ("is", "are", "defaults", "starts")
