"""Adding text to a rule."""

import re

from wikisync.amend import tables
from wikisync.amend.found import Found
from wikisync.amend.payloads import is_bulleted, is_fragment, lines_of, source_of
from wikisync.amend.targets import Targets
from wikisync.amend.units import find_entries
from wikisync.english.instructions import (
    Insert,
    Part,
    Place,
    Position,
    Quoted,
    RuleRef,
    Rules,
    Text,
    inside,
    is_scoped,
)
from wikisync.errors import Doubt
from wikisync.patterns import regex
from wikisync.wikitext import edits, prose
from wikisync.wikitext.lines import Line
from wikisync.wikitext.prose import Span
from wikisync.wikitext.visible import key

_ITEM_KINDS = ("item", "listed", "definition")
_JOINING_KINDS = ("sentence", "words")

_TERM_ABOVE_MEANING = regex(r"\A(\w[\w '’-]*):?\n+(\w.*)\Z")


class _Insertion:
    def __init__(self, targets: Targets, instruction: Insert, found: Found) -> None:
        self.targets, self.draft = targets, targets.draft
        self.text, self.kind, self.indices = instruction.text, instruction.kind, instruction.indices
        self.term, self.in_order = instruction.term, instruction.in_order
        self.relation = instruction.position.relation
        self.found, self.rule = found, found.rule
        self.at_start = self.relation in ("start", "before")
        place = instruction.position.place
        is_beside = self.relation in ("before", "after") and self.kind not in _JOINING_KINDS
        self.names_a_step = is_beside and isinstance(place, Quoted) and place.noun == "item"
        if self.text.source.startswith("|-"):
            self.kind = "row"
        if self.kind == "words" and "\n\n" in self.text.source and self.found.kind == "rule":
            self.kind = "text"  # several paragraphs join no sentence
        if self.in_order and self.kind == "text":
            self.kind = "item"

    def carry_out(self) -> list[Line]:
        if self.kind == "subitem":
            return self._under_item()
        if self.kind == "column":
            return self._in_table(self.found.span)
        if self.indices and self.relation not in ("before", "after"):
            return self._at_index()
        match self.found.kind:
            case "rule" | "text":
                return self._in_rule()
            case "list":
                return self._at_list(self.found.span.lines)
            case "table" | "row":
                return self._in_table(self.found.span)
            case "paragraph" | "passage" | "item":
                return self._at_block()
        return self._at_words()

    def _lines(self) -> list[Line]:
        if self.term:
            raise Doubt(
                f"It is unclear how “{self.term}” is to be set out there. Give the whole text."
            )
        return lines_of(self.draft, self.text)

    def _beside(self, lines: list[Line], new: list[Line], *, before: bool) -> list[Line]:
        index = self.rule.lines.index(lines[0 if before else -1]) + (not before)
        return edits.insert_lines(self.rule, index, new)

    def _may_be_an_item(self, content: list[Line]) -> bool:
        """One plain line, for a rule that is nothing but a list."""
        is_plain = self.kind == "text" and "\n" not in self.text.source
        is_a_list = bool(content) and all(line.mark for line in content)
        return is_plain and is_a_list and not is_bulleted(self.text)

    def _in_rule(self) -> list[Line]:
        if self.relation in ("before", "after") or (self.rule.level < 2 and self.rule.subrules):
            raise Doubt(
                f"It is unclear which rule the text goes in: {self.found} is not one to add it to."
            )
        span, content = self.found.span, edits.content(self.rule)
        if self._may_be_an_item(content):
            reason = f"It is unclear whether this is a new bullet of {self.found}, or a paragraph."
            doubt = Doubt(reason, answers=["bullet", "paragraph"], suggested="bullet")
            self.kind = "item" if self.draft.ask(doubt) == "bullet" else "paragraph"
        if self.kind in (*_ITEM_KINDS, "row"):
            runs = prose.item_runs(span.lines)
            if runs and self.kind != "row":
                if self.relation != "in" and (content[0] if self.at_start else content[-1]).mark:
                    runs = [runs[0 if self.at_start else -1]]
                spans = [prose.span_of(self.rule, run) for run in runs]
                return self._in_list(self.targets.choose(runs, spans, "“The list”"))
            if prose.tables(span):
                return self._in_table(span)
            if self.in_order:
                new = self._lines()
                later = _alphabetically_after(new[:1], [x for x in content if _is_entry(x)])
                if not (_is_entry(new[0]) and content and _is_entry(content[-1])):
                    raise Doubt(f"{self.found} has no entries like this one to put in order.")
                return self._beside(later or content, new, before=bool(later))
            if (
                self.kind in ("item", "row")
                and not is_bulleted(self.text)
                and "entry" not in self.draft.current.sentence
            ):
                raise Doubt(f"{self.found} has no list to add to.")
        elif content and (self.kind in _JOINING_KINDS or is_fragment(self.text)):
            edge = content[0 if self.at_start else -1]
            if edge.kind == "text" and (self.kind == "sentence" or self.relation != "in"):
                return self._join(prose.span_of(self.rule, [edge]))
            if self.kind != "sentence" or is_fragment(self.text):
                raise Doubt(f"It is unclear which sentence of {self.found} these words join.")
        if content and self.at_start:
            return self._beside(content, self._lines(), before=True)
        return edits.append_lines(self.rule, self._lines())

    def _at_index(self) -> list[Line]:
        kind = "item" if self.kind in _ITEM_KINDS else self.kind
        if kind not in ("item", "paragraph", "sentence"):
            raise Doubt("Say whether that position counts paragraphs, sentences or bullets.")
        parts = self.targets.in_order(kind, self.found)
        first = self.indices[0]
        in_a_row = self.indices == tuple(range(first, first + len(self.indices)))
        if not parts or not in_a_row or abs(first) > len(parts) + 1:
            raise Doubt(f"{self.found} has {len(parts)} of those, so that position is not there.")
        given = prose.outermost([x for x in edits.new_lines(self.text.source) if x.kind != "blank"])
        if kind == "item" and len(given) != len(self.indices):
            raise Doubt(f"{len(self.indices)} positions are named for {len(given)} new bullets.")
        index = first - 1 if first > 0 else len(parts) + self.indices[-1] + 1
        self.found = parts[min(index, len(parts) - 1)]
        self.relation = "before" if index < len(parts) else "after"
        self.at_start = self.relation == "before"
        return self.carry_out()

    def _under_item(self) -> list[Line]:
        line = self.found.span.lines[0]
        is_item = self.found.kind in ("item", "quoted") and line.mark[:1] in ("*", "#")
        if not is_item or self.indices or self.relation in ("before", "after"):
            raise Doubt("Name the bullet that this goes under, or call it a bullet.")
        if under := prose.list_after(self.rule, line):
            return self._in_list(under)
        deeper = Line(line.mark[-1] + line.text)
        return self._beside([line], edits.as_items(self._lines(), deeper), before=False)

    def _at_list(self, lines: list[Line]) -> list[Line]:
        is_outside = self.relation in ("before", "after") or self.kind == "paragraph"
        if is_outside and self.kind not in _ITEM_KINDS:
            return self._beside(lines, self._lines(), before=self.at_start)
        if self.kind in _JOINING_KINDS and not is_bulleted(self.text):
            raise Doubt("It is unclear whether these words are a new bullet or join one.")
        return self._in_list([line for line in lines if line.kind == "item"])

    def _in_list(self, items: list[Line]) -> list[Line]:
        tops = prose.outermost(items)
        if any(line.mark == ";" for line in tops):
            new = self._definitions(tops)
        else:
            new = edits.as_items(self._lines(), tops[0 if self.at_start else -1])
        if self.in_order and (later := _alphabetically_after(new, tops)):
            return self._beside(later, new, before=True)
        return self._beside(items, new, before=self.at_start)

    def _definitions(self, items: list[Line]) -> list[Line]:
        source = f"{self.term}: {self.text.source}" if self.term else self.text.source
        text = Text(
            _TERM_ABOVE_MEANING.sub(r"\1: \2", source), self.text.is_block or bool(self.term)
        )
        lines = lines_of(self.draft, text)
        if lines[0].mark == ";":
            return lines
        new = []
        for line in (each for each in lines if each.kind != "blank"):
            term, colon, meaning = line.words.partition(":")
            if not colon or len(term.split()) > 5:
                raise Doubt("It is unclear which words are the term and which its definition.")
            gap = " " * items[0].text.startswith("; ")
            if any(each.mark == ":" for each in items):
                new += [Line(f";{gap}{term.strip()}"), Line(f":{gap}{meaning.strip()}")]
            else:
                new.append(Line(f";{gap}{term.strip()}{' ' * (' : ' in items[0].text)}:{meaning}"))
        return new

    def _in_table(self, span: Span) -> list[Line]:
        options = tables.tables_in(span)
        spans = [prose.span_of(self.rule, [each.line]) for each in options]
        if not options:
            raise Doubt(f"{self.found} has no table to add to.")
        table = self.targets.choose(options, spans, "“The table”")
        if self.kind == "column":
            return table.add_column(self.term, self.text.source)
        if self.found.kind == "table" and self.relation in ("before", "after"):
            return self._beside([table.line], self._lines(), before=self.at_start)
        index = 1 if self.at_start else len(table.table.rows)
        if self.found.kind == "row":
            if self.relation not in ("before", "after"):
                raise Doubt("It is unclear which cell of that row the text goes in.")
            index = table.row_index(span) + (not self.at_start)
        source = source_of(self.draft, self.text)
        return table.insert_rows(index, f"{self.term}\n{source}" if self.term else source)

    def _at_block(self) -> list[Line]:
        lines, is_item = self.found.span.lines, self.found.kind == "item"
        is_beside = self.relation in ("before", "after")
        wants_item = self.kind in _ITEM_KINDS or is_bulleted(self.text)
        joins = self.kind in _JOINING_KINDS or (
            is_fragment(self.text) and not (is_item and self.text.is_block and is_beside)
        )
        if not wants_item and (joins or (not is_beside and self.kind != "paragraph")):
            is_leader = is_item and lines[0].mark != ";"
            span = prose.span_of(self.rule, lines[:1]) if is_leader else self.found.span
            return self._join(prose.without_term(span))
        if is_item and is_beside and lines[0].mark == ";":
            return self._beside(lines, self._definitions(lines), before=self.at_start)
        if is_item and is_beside:
            return self._beside(
                lines, edits.as_items(self._lines(), lines[0]), before=self.at_start
            )
        under = prose.list_after(self.rule, lines[0 if is_item else -1])
        if wants_item and under and self.relation != "before":
            if is_beside:
                raise Doubt("It is unclear whether the new bullet goes first or last in that list.")
            return self._in_list(under)
        if is_item:
            raise Doubt(f"It is unclear whether this goes after {self.found} or under it.")
        # A paragraph and the list that it leads into are not to be parted.
        return self._beside(lines + under, self._lines(), before=self.at_start)

    def _at_words(self) -> list[Line]:
        span = self.found.span
        lines = span.lines
        line = lines[0 if self.at_start else -1]
        wants_block = self.kind in (*_ITEM_KINDS, "paragraph") or is_bulleted(self.text)
        if (
            self.found.kind == "quoted"
            and self.relation == "in"
            and not span.text.endswith((".", ":"))
        ):
            raise Doubt(f"It is unclear whether the text goes before or after {self.found}.")
        wants_block |= bool(line.mark and self.names_a_step and not is_fragment(self.text))
        is_new_bullet = line.mark and span.is_whole_lines and self.kind == "text"
        if (
            is_new_bullet
            and not (wants_block or is_fragment(self.text))
            and not span.text.endswith(".")
        ):
            reason = "It is unclear whether this joins that bullet or is a new one."
            wants_block = (
                self.draft.ask(Doubt(reason, answers=["joins", "new"], suggested="new")) == "new"
            )
        if not wants_block:
            return self._join(span)
        own = prose.span_of(self.rule, [line])
        rest = (
            Span(self.rule, own.start, span.start)
            if self.at_start
            else Span(self.rule, span.end, own.end)
        )
        if rest.text.strip(". ") and not line.mark:
            raise Doubt(f"{self.found} is in the middle of a paragraph, where no new block can go.")
        if line.mark:
            self.found = Found("item", prose.item_span(self.rule, line))
        elif (
            (under := prose.list_after(self.rule, line))
            and self.kind != "paragraph"
            and not self.at_start
        ):
            self.at_start = True
            return self._in_list(under)
        else:
            self.found = Found("paragraph", own)
        self.relation = "before" if self.at_start else "after"
        self.kind = self.kind if self.kind in _ITEM_KINDS else "paragraph"
        return self._at_block()

    def _join(self, span: Span) -> list[Line]:
        words = source_of(self.draft, self.text)
        after = Span(self.rule, span.end, span.end + 2).text
        if is_fragment(self.text) and not self.at_start:
            if span.text.endswith(".") and self.found.kind != "quoted":
                span, after = span._replace(end=prose.characters(span)[-1][1]), "."
                self.draft.note("The words went in before the full stop.")
            if after.startswith(".") or (self.text.ends_sentence and after.strip()):
                words = words.removesuffix(".")
        elif not self.at_start and after.startswith(".") and words.endswith((".", ".)")):
            span = span._replace(end=span.end + 1)  # a sentence quoted without its full stop
        return edits.join(span, words, after=not self.at_start)


def _is_entry(line: Line) -> bool:
    """A paragraph of a glossary: "Round: …"."""
    return line.kind == "text" and bool(re.match(r"[^:.]{1,40}: ", key(line.words)))


def _alphabetically_after(new: list[Line], items: list[Line]) -> list[Line]:
    heads = [line for line in items if line.mark == new[0].mark]
    names = [key(line.words) for line in heads]
    if names != sorted(names) or sum(line.mark == new[0].mark for line in new) > 1:
        raise Doubt("Only one entry can be put in alphabetical order, and only in a sorted list.")
    return [line for line in heads if key(line.words) > key(new[0].words)]


def _check_adjacent(targets: Targets, found: Found, following: Place) -> None:
    scope = RuleRef(pointer="same")
    targets.remember(found.rule)
    after = targets.one(following if is_scoped(following) else inside(following, scope))
    first, second = found.span, after.span
    if first.lines[-1].mark and first.lines[-1] not in second.lines:  # each names its whole bullet
        first, second = (prose.item_span(x.rule, x.lines[0]) for x in (first, second))
    between = Span(first.rule, first.end, second.start).text if second.rule is first.rule else "x"
    if second.start < first.end or re.search(r"\w", between):
        raise Doubt(f"{after} does not come straight after {found}, so the place is unclear.")


def _is_one_place(position: Position) -> bool:
    """ "After the first two steps" is one place, and "to the end of" them is two."""
    place = position.place
    if not isinstance(place, Part):
        return not isinstance(place, Rules | Quoted)
    if len(place.positions) > 1:
        return position.relation in ("before", "after")
    return not (place.kind == "title" or place.every or place.positions)


def insert(targets: Targets, instruction: Insert) -> None:
    place, is_one = instruction.position.place, _is_one_place(instruction.position)
    every = [targets.one(place)] if is_one else find_entries(targets, place)
    for found in sorted(every, key=lambda each: -each.span.start):
        wording = str(found)
        if instruction.position.before:
            _check_adjacent(targets, found, instruction.position.before)
        if found.kind == "title":
            words, title = source_of(targets.draft, instruction.text), found.rule.heading.words
            at_start = instruction.position.relation == "start"
            found.rule.retitle(f"{words} {title}" if at_start else f"{title} {words}")
            lines = []
        else:
            lines = targets.added_lines = _Insertion(targets, instruction, found).carry_out()
        relation = {"in": "to", "start": "at the start of", "end": "at the end of"}
        where = relation.get(instruction.position.relation, instruction.position.relation)
        where += f" {wording}"
        if found.kind not in ("rule", "title", "text"):
            where += f" in “{found.rule.title}”"
        targets.changed(found.rule, f"Added text {where}", lines)
