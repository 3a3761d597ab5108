"""The lines of a page. A line is a node: it stays the same object through edits and moves."""

import re
from functools import lru_cache
from typing import Literal

from wikisync.patterns import regex
from wikisync.wikitext.markup import COMMENT, OPAQUE, line_spans, mask

Kind = Literal["blank", "comment", "heading", "item", "table", "furniture", "text"]

_HEADING = regex(rf"{COMMENT}*(={{1,6}})(.+)\1[ \t\r{COMMENT}]*")
_ITEM = regex(rf"{COMMENT}*([*#:;]+)\s*")
TABLE_START = regex(rf"[\s:{COMMENT}]*\{{\|")
TABLE_END = regex(rf"[\s{COMMENT}]*\|\}}")
_FURNITURE = regex(
    rf"(?:\s|{COMMENT}|{OPAQUE}|</?(?:div|br|hr)\b[^<>]*>|__[A-Z]+__|-{{4,}}+"
    r"|\[\[(?:category|file|image):[^\]]*\]\])++",
    re.I,
)


@lru_cache(maxsize=32768)  # a plan reads nearly the same page several times
def _shape(masked: str) -> tuple[Kind, str, int, int]:
    kind: Kind = "text"
    if masked[:1].isalnum():
        pass
    elif not masked.strip():
        kind = "blank"
    elif not masked.replace(COMMENT, "").strip():
        kind = "comment"
    elif TABLE_START.match(masked):
        kind = "table"
    elif heading := _HEADING.fullmatch(masked):
        start = heading.end(2) - len(heading[2].lstrip())
        return "heading", heading[1], start, max(start, heading.start(2) + len(heading[2].rstrip()))
    elif item := _ITEM.match(masked):
        return "item", item[1], item.end(), len(masked)
    elif _FURNITURE.fullmatch(masked):
        kind = "furniture"
    return kind, "", 0, len(masked)


class Line:
    """A source line, together with any comment, template or table that it opens."""

    __slots__ = ("end", "kind", "mark", "start", "text", "words")

    def __init__(self, text: str, masked: str | None = None) -> None:
        self.write(text, masked)

    def write(self, text: str, masked: str | None = None) -> None:
        self.text = text
        # The mark is an item's bullets or a heading's equals signs; start and end bound the words.
        self.kind, self.mark, self.start, self.end = _shape(
            mask(text) if masked is None else masked
        )
        self.words = text[self.start : self.end]

    def copy(self) -> "Line":
        new = Line.__new__(Line)
        new.text, new.kind, new.mark = self.text, self.kind, self.mark
        new.start, new.end, new.words = self.start, self.end, self.words
        return new

    @property
    def is_content(self) -> bool:
        return self.kind in ("text", "item", "table")

    def __repr__(self) -> str:
        return f"Line({self.text!r})"


def split_lines(text: str) -> list[Line]:
    masked = mask(text)
    spans: list[tuple[int, int]] = []
    open_tables: list[int] = []
    has_tables = "{|" in masked
    for start, end in line_spans(masked):
        if has_tables and TABLE_START.match(masked, start, end):
            open_tables.append(len(spans))
        elif open_tables and TABLE_END.match(masked, start, end):
            first = open_tables.pop()
            start = spans[first][0]
            del spans[first:]
        spans.append((start, end))
    return [Line(text[start:end], masked[start:end]) for start, end in spans]
