"""The ruleset as a tree of rules. Printing joins the lines, so untouched text cannot change."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from wikisync import limits
from wikisync.errors import Doubt
from wikisync.patterns import regex
from wikisync.wikitext.lines import Line, split_lines
from wikisync.wikitext.markup import entities, inert, mask, unpaired
from wikisync.wikitext.visible import key, shown

DYNASTIC = "Dynastic Rules"
TOP = "The top of the page"  # which has no title
_TRIMMED = " \t\r\n"  # MediaWiki keeps a no-break space at the end of a page
_BURIED_HEADING = regex(r"^=+.+=+\s*$|<h[1-6]\b", re.M | re.I)
_SECTION_FURNITURE = regex(r"\s*(\[\[category:|__|\{\{[^|]*\}\}\s*$)", re.I)


class Rule:
    """A heading, its own lines, its subrules, and any closing lines that stay put when it moves."""

    page_name = "the ruleset"  # of a page's root, which has no title

    def __init__(self, heading: Line, parent: "Rule | None" = None) -> None:
        self.heading = heading
        self.parent = parent
        self.lines: list[Line] = []
        self.subrules: list[Rule] = []
        self.closing: list[Line] = []

    @property
    def level(self) -> int:
        return len(self.heading.mark)

    @property
    def title(self) -> str:
        return shown(self.heading.words)

    @property
    def source(self) -> str:
        return "\n".join([line.text for line in self.lines])

    def walk(self) -> Iterator["Rule"]:
        waiting = [self]
        while waiting:
            yield (rule := waiting.pop())
            if rule.subrules:
                waiting += rule.subrules[::-1]

    def ancestors(self) -> Iterator["Rule"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def within(self, other: "Rule") -> bool:
        return other is self or other in self.ancestors()

    def all_lines(self) -> Iterator[Line]:
        if self.level:
            yield self.heading
        yield from self.lines
        for subrule in self.subrules:
            yield from subrule.all_lines()
        yield from self.closing

    def retitle(self, source: str) -> None:
        heading = self.heading
        source = re.sub(r"^=|=$", entities("="), inert(" ".join(source.split())))
        if not shown(source):
            raise Doubt("That would leave the rule without a title.")
        heading.write(heading.text[: heading.start] + source + heading.text[heading.end :])

    def check_whole(self) -> None:
        """Refuse to cut around a rule whose markup reaches into its neighbours."""
        own = [line for line in self.all_lines() if line not in self.closing]
        reaches_out = any(
            (mark[2] or "table").lower() in ("div", "table")
            for mark in unpaired("\n".join(line.text for line in own))
        )
        if reaches_out or any(map(_buries_heading, own)):
            raise Doubt(
                f"The rule “{self.title}” has a template, table or <div> that takes in text beyond "
                "the rule, so it has no clean edges. Mend that markup on the wiki first."
            )

    def _last_lines(self) -> list[Line]:
        """The list that holds the last line printed for this rule."""
        if self.closing:
            return self.closing
        return self.subrules[-1]._last_lines() if self.subrules else self.lines


class Ruleset:
    def __init__(self, text: str) -> None:
        body = text.rstrip(_TRIMMED)
        self._ending = text[len(body) :]
        self.root = current = Rule(Line(""))
        for line in map(Line.copy, _lines_of(body)):
            if line.kind == "heading":
                parent = _close(current, len(line.mark))
                current = Rule(line, parent)
                parent.subrules.append(current)
            else:
                current.lines.append(line)
        _close(current, 1)

    def __str__(self) -> str:
        body = "\n".join([line.text for line in self.root.all_lines()])
        return body.rstrip(_TRIMMED) + self._ending

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result puts every rule and line back as it is, as the same objects."""
        rules = [(x, x.parent, x.lines[:], x.subrules[:], x.closing[:]) for x in self.root.walk()]
        lines = [each[0].heading for each in rules]
        for each in rules:
            lines += each[2]
        texts = [line.text for line in lines]

        def restore() -> None:
            for rule, parent, own, subrules, closing in rules:
                rule.parent, rule.lines, rule.subrules, rule.closing = (
                    parent,
                    own[:],
                    subrules[:],
                    closing[:],
                )
            for line, text in zip(lines, texts, strict=True):
                if line.text is not text:
                    line.write(text)

        return restore

    def rules(self) -> list[Rule]:
        return list(self.root.walk())[1:]

    @property
    def dynastic(self) -> Rule | None:
        """Where a dynasty's rules live: the whole page, for a Nomic that has no sections."""
        tops = self.root.subrules
        named = [rule for rule in tops if key(rule.title) == key(DYNASTIC)]
        if named:
            return named[0]
        return None if any(rule.level == 1 for rule in tops) else self.root

    def dynastic_rules(self) -> list[Rule]:
        return list(self.dynastic.walk()) if self.dynastic else []

    def holder(self, line: Line) -> Rule | None:
        return next((rule for rule in self.root.walk() if line in rule.lines), None)

    def holds(self, rule: Rule) -> bool:
        return rule.within(self.root)

    def number(self, rule: Rule) -> str:
        """As the page's table of contents has it."""
        if rule.parent is None:
            return ""
        return f"{self.number(rule.parent)}.{rule.parent.subrules.index(rule) + 1}".lstrip(".")

    def add(self, title: str, parent: Rule, index: int | None = None) -> Rule:
        """A new, empty rule, with a heading in the style of its neighbours."""
        model = parent.subrules[-1] if parent.subrules else parent
        pad = "" if model.level and model.heading.text[model.heading.start - 1] == "=" else " "
        rule = Rule(Line(f"=={pad}title{pad}=="))
        rule.retitle(title)
        if model.level > 1 and len(model.lines) > 1 and model.lines[0].kind == "blank":
            rule.lines = [Line(""), Line("")]
        self._attach(rule, parent, index)
        return rule

    def remove(self, rule: Rule) -> None:
        assert rule.parent
        rule.check_whole()
        siblings = rule.parent.subrules
        index = siblings.index(rule)
        (siblings[index - 1].closing if index else rule.parent.lines).extend(rule.closing)
        del siblings[index]
        rule.parent, rule.closing = None, []

    def move(self, rule: Rule, parent: Rule, before: Rule | None = None) -> None:
        if parent.within(rule):
            raise Doubt(f"The rule “{rule.title}” cannot be moved into itself.")
        if before is not rule:
            self.remove(rule)
            self._attach(rule, parent, parent.subrules.index(before) if before else None)

    def _attach(self, rule: Rule, parent: Rule, index: int | None) -> None:
        siblings = parent.subrules
        index = len(siblings) if index is None else index
        # At any other level, the rule would adopt the next one or be adopted by the last.
        level = siblings[min(index, len(siblings) - 1)].level if siblings else parent.level + 1
        shift = (level if parent.level or siblings else 2) - rule.level
        if max(each.level for each in rule.walk()) + shift > 6:
            raise Doubt("MediaWiki has only six levels of heading, and this needs a seventh.")
        for each in rule.walk() if shift else ():
            set_level(each.heading, each.level + shift)
        before = siblings[index - 1]._last_lines() if index else parent.lines
        if before and before[-1].kind != "blank":
            before.append(Line(""))
        last = rule._last_lines()
        if not last or last[-1].kind != "blank":
            last.append(Line(""))
        siblings.insert(index, rule)
        rule.parent = parent


@lru_cache(maxsize=2)  # a page is read to be amended, validated against and compared with
def _lines_of(body: str) -> list[Line]:
    lines = split_lines(body)
    limits.check_count("A page", sum(x.kind == "heading" for x in lines), limits.RULES, "rules")
    for line in lines:
        if len(line.text) > limits.PARAGRAPH_BYTES and line.kind in ("text", "item"):
            what = f"The paragraph that starts “{line.text[:40]}”"
            limits.check_size(what, len(line.text), limits.PARAGRAPH_BYTES)
    return lines


def set_level(heading: Line, level: int) -> None:
    masked, old = mask(heading.text), len(heading.mark)
    first, last = masked.index("="), masked.rindex("=") + 1
    text, marks = heading.text, "=" * level
    heading.write(text[:first] + marks + text[first + old : last - old] + marks + text[last:])


def _buries_heading(line: Line) -> bool:
    if line.kind in ("heading", "comment"):
        return False
    return bool(_BURIED_HEADING.search(mask(line.text, templates=False)))


def _close(last: Rule, next_level: int) -> Rule:
    """End the rules that a new heading ends, and return that heading's parent."""
    outermost, parent = None, last
    while parent.parent and parent.level >= next_level:
        outermost, parent = parent, parent.parent
    if outermost:
        start = _closing_start(last.lines, ends_section=next_level == 1)
        last.lines, outermost.closing = last.lines[:start], last.lines[start:]
    return parent


def _closing_start(lines: list[Line], *, ends_section: bool) -> int:
    """Where a rule's text gives way to what belongs to the page: a section's <div>, categories."""
    tail = len(lines)
    while tail and not lines[tail - 1].is_content:
        tail -= 1
    for index, line in enumerate(lines[tail:], tail):
        if line.kind == "comment" and _BURIED_HEADING.search(line.text.replace("<!--", "\n")):
            return index
        if line.kind == "furniture":
            if ends_section and _SECTION_FURNITURE.match(line.text):
                return index
            offset = sum(len(earlier.text) + 1 for earlier in lines[:index])
            lone = unpaired("\n".join(each.text for each in lines))
            if any(offset <= mark.start() <= offset + len(line.text) for mark in lone):
                return index
    return len(lines)
