"""A paragraph as tokens: words, marks, whole quotations, and the blocks of text that follow it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from wikisync.english.instructions import Text
from wikisync.patterns import regex
from wikisync.wikitext.visible import fold

_PIECE = regex(
    r"(?P<markup>'{2,}|<!--.*?-->|</?(?:b|i|u|em|strong|span|nowiki)\b[^<>]*>|\]\]"
    r"|\[\[(?:[^|\]]*\|)?|&nbsp;)|(?P<link>\[https?://\S+ )"
    r"|(?P<word>(?:PUSH|DELAY):|https?://[^\s\"”]*[\w/]|(?<![\w)])[-+]\d+|\d+(?:[.,]\d+)+"
    r"|\w+(?:-\w+|['’](?!s\b)\w+)*)"
    r"|(?P<owner>(?<=[\w”\"])['’]s\b|(?<=s)['’](?!['\w]))|(?P<mark>:[-–—]|\.{3}|\S)",
    re.S,
)
_DOUBLE, _SINGLE = '"“”„«»', "'‘’"
_BEFORE_OPENING = regex(r"[\s(\[{:“‘\"—–/]|^$")


class Token(Struct, frozen=True):
    kind: Literal["word", "mark", "quote", "block"]
    low: str  # what the grammar compares; empty for a quotation or block
    start: int
    end: int
    source: str  # the paragraph that it is from
    text: Text | None = None
    is_capitalised: bool = False

    @property
    def raw(self) -> str:
        return self.source[self.start : self.end]

    def read_as(self, low: str) -> "Token":
        return replace(self, low=low)


def block(text: Text) -> Token:
    return Token("block", "", 0, 0, "", text)


def opens_quotation(source: str, at: int) -> bool:
    mark, before, after = source[at], source[at - 1 : at], source[at + 1 : at + 2]
    if mark in "“„«" or (mark == "”" and before == " "):
        return bool(after.strip()) or not before.strip()
    lacks_space = mark == '"' and before.islower() and after.isupper()
    if mark not in _DOUBLE + _SINGLE or not (lacks_space or _BEFORE_OPENING.match(before)):
        return False
    return bool(after.strip() or (mark == '"' and after)) and (mark != "'" or after != "'")


def quotation_end(source: str, start: int) -> int | None:
    """Where the quotation that opens at `start` closes. Quotations may nest."""
    family = _DOUBLE if source[start] in _DOUBLE else _SINGLE
    depth, maybe = 1, None
    for mark in re.compile(f"''+|[{family}]").finditer(source, start + 1):
        at, after = mark.start(), source[mark.end() : mark.end() + 1]
        if len(mark[0]) > 1:
            continue
        if family is _SINGLE and source[at - 1].isalnum() and after.isalnum():
            continue
        opens = opens_quotation(source, at) and mark[0] not in "”’"
        if opens and (mark[0] in "“‘" or after.isalnum() or after in "[{(-") and at > start + 1:
            if maybe:
                return maybe
            depth += 1
        elif family is _SINGLE and depth == 1 and source[at - 1] == "s" and after == " ":
            maybe = maybe or at + 1  # or a plural's apostrophe, if another mark closes later
        elif (depth := depth - 1) == 0:
            return at + 1
    return maybe


def _spans(source: str) -> Iterator[tuple[str, int, int]]:
    at, unclosed, in_link, search = 0, 0, False, _PIECE.search
    while piece := search(source, at):
        kind, (start, at) = piece.lastgroup or "", piece.span()
        if kind == "link" or (in_link and piece[0] == "]"):
            in_link = kind == "link"
            continue
        # Each unclosed mark costs a scan of the paragraph, so only a few get one.
        if kind == "mark" and unclosed < 8 and opens_quotation(source, start):
            if end := quotation_end(source, start):
                kind, at = "quote", end
            else:
                unclosed += 1
        if kind != "markup":
            yield kind, start, at


def tokenise(source: str) -> list[Token]:
    return _tokens(source).copy()


@lru_cache(maxsize=4096)
def _tokens(source: str) -> list[Token]:
    tokens = []
    for kind, start, end in _spans(source):
        raw = source[start:end]
        if kind == "quote":
            after = source[end:].lstrip()[:1]
            text = Text(raw[1:-1].strip(), ends_sentence=not after or after.isupper())
            tokens.append(Token("quote", "", start, end, source, text))
        elif kind == "word":
            low = (raw if raw.isascii() else fold(raw)).lower()
            tokens.append(Token("word", low, start, end, source, None, raw[0].isupper()))
        else:
            low = "'s" if kind == "owner" else ":" if raw[0] == ":" else fold(raw)
            tokens.append(Token("mark", low, start, end, source))
    return tokens


@lru_cache(maxsize=16384)
def lows_of(text: str) -> tuple[str, ...]:
    """Its tokens as the grammar compares them."""
    is_simple = text.replace(" ", "").isalnum()
    return tuple(text.lower().split() if is_simple else (token.low for token in _tokens(text)))


def wording(tokens: Sequence[Token]) -> str:
    """As they were typed, with […] for a block."""
    if len(tokens) == 1 and tokens[0].kind == "word":
        return tokens[0].raw
    parts: list[str] = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.kind == "block":
            parts.append(" […] ")
        elif previous and previous.source is token.source and previous.end <= token.start:
            parts.append(token.source[previous.end : token.end])
        else:
            parts.append(f" {token.raw}")
    return " ".join("".join(parts).split())


class Names:
    """The titles, variables, rows and terms that a sentence may use without quotation marks."""

    def __init__(self, **names: Iterable[str]) -> None:
        self._by_first_word: dict[str, dict[tuple[str, tuple[str, ...]], str]] = {}
        for kind, each_kind in names.items():
            for name in each_kind:
                self.add(kind, name)

    def add(self, kind: str, name: str, meaning: str | None = None) -> None:
        if lows := lows_of(name):
            self._by_first_word.setdefault(lows[0], {})[kind, lows] = meaning or name

    def at(self, lows: tuple[str, ...], index: int) -> list[tuple[str, int, str]]:
        """The kind, end and meaning of each name that starts at this word."""
        if lows[index] not in self._by_first_word:
            return []
        return [
            (kind, index + len(words), meaning)
            for (kind, words), meaning in self._by_first_word[lows[index]].items()
            if lows[index : index + len(words)] == words
        ]

    def used_in(self, text: str) -> list[tuple[str, int, str]]:
        """The kind, first word and meaning of each name in the text."""
        lows = lows_of(text)
        return [(x[0], at, x[2]) for at in range(len(lows)) for x in self.at(lows, at)]
