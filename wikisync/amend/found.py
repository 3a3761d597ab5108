"""A place that has been found: what kind of thing it is, and where it stands."""

from itertools import pairwise
from typing import NamedTuple

from wikisync.errors import Doubt
from wikisync.wikitext import prose
from wikisync.wikitext.prose import Span
from wikisync.wikitext.ruleset import Rule
from wikisync.wikitext.visible import BARRIER


class Found(NamedTuple):
    kind: str  # "rule", "quoted", "row", or the kind of a Part
    span: Span

    @property
    def rule(self) -> Rule:
        return self.span.rule

    def __str__(self) -> str:
        if self.kind in ("rule", "title", "text"):
            return f"“{self.rule.title}”" if self.rule.level else self.rule.page_name
        words = brief(self.span.text)
        return f"“{words}”" if self.kind == "quoted" else f"the {self.kind} “{words}”"


def brief(text: str) -> str:
    words = text.replace(BARRIER, " | ").split()
    return " ".join(words if len(words) <= 12 else [*words[:7], "…", *words[-3:]])


def whole_rule(rule: Rule) -> Found:
    return Found("rule", prose.whole(rule))


def parts_in(kind: str, span: Span) -> list[Span]:
    if kind == "item":
        return [prose.item_span(span.rule, line) for line in prose.entries(span.lines)]
    if kind == "row":
        return rows_in(span)
    if kind == "table":
        return [prose.span_of(span.rule, [line]) for _, line, _ in prose.tables(span)]
    return {"paragraph": prose.paragraphs, "sentence": prose.sentences, "list": prose.lists}[kind](
        span
    )


def rows_in(span: Span) -> list[Span]:
    return [
        Span(span.rule, at + row.cells[0].start, at + row.cells[-1].end)
        for table, _, at in prose.tables(span)
        for row in table.rows
        if not row.is_header
    ]


def with_its_list(found: Found) -> Found:
    items = prose.list_after(found.rule, found.span.lines[-1])
    if not items:
        raise Doubt(f"No list follows {found}.")
    return Found("passage", prose.span_of(found.rule, [found.span.lines[0], items[-1]]))


def are_adjacent(spans: list[Span]) -> bool:
    return all(
        a.rule is b.rule and a.end <= b.start and not a.rule.source[a.end : b.start].strip()
        for a, b in pairwise(spans)
    )


def with_next(found: Found, count: int) -> Found:
    """With so many bullets under it, or else so many more of its own kind."""
    under = prose.list_after(found.rule, found.span.lines[-1]) if found.kind == "paragraph" else []
    if under and count == len(prose.outermost(under)):
        return with_its_list(found)
    later = [x for x in parts_in(found.kind, prose.whole(found.rule)) if x.start >= found.span.end]
    if under or len(later) < count or not are_adjacent([found.span, *later[:count]]):
        raise Doubt(f"What follows {found} is not as the instruction says.")
    return Found(found.kind, found.span._replace(end=later[count - 1].end))


def in_context(span: Span) -> str:
    """The whole sentence or bullet that it is in, with its own words marked if they are fewer."""
    rule, line = span.rule, prose.span_of(span.rule, span.lines)
    around = [x for x in prose.sentences(line) if x.start < span.end and span.start < x.end]
    start, end = (around[0].start, around[-1].end) if around else (span.start, span.end)
    if Span(rule, start, end).text == span.text:
        return span.text
    before, after = Span(rule, start, span.start).text, Span(rule, span.end, end).text
    return f"{before}«{span.text}»{after}"


def as_one(found: list[Found]) -> Found:
    """Neighbouring parts count as one place."""
    if len(found) == 1:
        return found[0]
    spans = [each.span for each in found]
    if found and found[0].kind in ("paragraph", "sentence", "item") and are_adjacent(spans):
        return Found(found[0].kind, Span(spans[0].rule, spans[0].start, spans[-1].end))
    raise Doubt(f"This needs one place, and {len(found)} are named.")
