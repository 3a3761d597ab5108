"""The members of a list in a cell, however they are parted."""

import re

from wikisync.patterns import regex
from wikisync.wikitext.markup import OPAQUE, inert_cell, mask, mask_links
from wikisync.wikitext.slots import STRUCK, value_slot, value_text

NONE = ("", "-", "–", "—", "none", "n/a", "nothing", "(none)", "empty")
_SEPARATOR = regex(
    rf"\s*(?:[,;]|(?:,\s*)?<br\s*/?>|\n[*#]+| [/·•+] )\s*|(?<={OPAQUE}) +(?={OPAQUE})", re.I
)


def is_none(text: str) -> bool:
    return text.strip().lower() in NONE


class Members:
    def __init__(self, source: str) -> None:
        self.source, self._masked = source, mask(source)
        hidden = STRUCK.sub(lambda found: "_" * len(found[0]), self._masked)
        hidden = re.sub(r"\([^()]*\)|\[\[.*?\]\]|&#?\w+;", lambda x: "_" * len(x[0]), hidden)
        bullet = re.match(r"[*#]+ *", hidden)
        gaps = [found.span() for found in _SEPARATOR.finditer(mask_links(hidden))]
        starts = [bullet.end() if bullet else 0, *(end for _, end in gaps)]
        self._spans = list(zip(starts, [*(start for start, _ in gaps), len(source)], strict=True))
        self.separator = source[slice(*gaps[-1])] if gaps else f"\n{bullet[0]}" if bullet else ""
        slots = [value_slot(source, self._masked, *span) for span in self._spans]
        self._slots = [x for x in slots if not is_none(source[x.start : x.end])]
        self.names = [value_text(source[slot.start : slot.end]) for slot in self._slots]

    def with_member(self, name: str, separator: str) -> str:
        """The separator is for a cell that shows none of its own."""
        kept = self.source if self.names or STRUCK.search(self.source) else ""
        joint = (self.separator or separator) if kept or "\n" in separator else ""
        return kept + joint + inert_cell(name)

    def replacing(self, index: int, name: str) -> str:
        slot = self._slots[index]
        return self.source[: slot.start] + inert_cell(name) + self.source[slot.end :]

    def without(self, index: int) -> str:
        slot = self._slots[index]
        at = next(at for at, (a, b) in enumerate(self._spans) if a <= slot.start < b)
        start, end = self._spans[at]
        if STRUCK.search(self.source, start, end):
            start, end = slot.start, slot.end
        elif at + 1 < len(self._spans):
            end = self._spans[at + 1][0]
        else:
            start = self._spans[at - 1][1] if at else 0
        return (self.source[:start] + self.source[end:]).strip()
