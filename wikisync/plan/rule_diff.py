"""What an edit changes in the ruleset: rule by rule, and word by word."""

from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from itertools import groupby
from operator import eq, ne
from typing import Literal, NamedTuple

from wikisync.patterns import regex
from wikisync.plan.matching import likeness, own_text, pair_pages, reordered
from wikisync.wikitext.ruleset import TOP, Rule, Ruleset

Mark = Literal["same", "removed", "added", "gap"]
Words = list[tuple[Mark, str]]

_WORD = regex(r"\s+|\w+|.")
_CONTEXT_WORDS = 14


class RuleChange(NamedTuple):
    title: str
    what: list[str]  # "new", "moved from…", "renamed from…", "repealed", "changed"
    lines: list[Words]
    path: tuple[str, ...] = ()  # the titles from its section's down to its own
    former: str = ""  # its title before, if that was another

    def described(self) -> str:
        return f"{self.title}: {'; '.join(self.what)}"


PLAIN_MARKS = {"removed": "[-{}-]", "added": "{{+{}+}}"}


def as_text(change: RuleChange) -> str:
    marked = ([PLAIN_MARKS.get(mark, "{}").format(x) for mark, x in line] for line in change.lines)
    return "\n  ".join([f"{change.title} ({'; '.join(change.what)})", *map("".join, marked)])


def unified(title: str, old: str, new: str) -> str:
    lines = unified_diff(old.split("\n"), new.split("\n"), title, title, lineterm="")
    return "".join(line + "\n" for line in lines)


def _differences(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """Word for word, as when a term is renamed, they need no search."""
    if len(old) != len(new) or sum(map(ne, old, new)) > len(old) / 8:
        yield from SequenceMatcher(None, old, new, autojunk=len(new) > 2000).get_opcodes()
        return
    start = 0
    for differs, run in groupby(map(ne, old, new)):
        end = start + len(list(run))
        yield "replace" if differs else "equal", start, end, start, end
        start = end


def word_diff(old: str, new: str) -> Words:
    before, after = _WORD.findall(old), _WORD.findall(new)
    words: Words = []
    removed = added = ""
    for tag, i, j, k, m in [*_differences(before, after), ("end", 0, 0, 0, 0)]:
        text = "".join(before[i:j])
        # A lone space between two changes reads better as part of one change.
        if tag != "end" and (tag != "equal" or (text.isspace() and (removed or added))):
            removed, added = removed + text, added + "".join(after[k:m])
            continue
        words += [("removed", removed), ("added", added), ("same", _shortened(text))]
        removed = added = ""
    return [word for word in words if word[1]]


def _shortened(text: str) -> str:
    words = text.split(" ")
    if len(words) <= 3 * _CONTEXT_WORDS:
        return text
    return " ".join([*words[:_CONTEXT_WORDS], "…", *words[-_CONTEXT_WORDS:]])


def _alike(old: str, new: str) -> bool:
    in_place = sum(map(eq, old.split(), new.split()))
    return 2 * in_place > max(old.count(" "), new.count(" ")) or likeness(old, new) >= 0.5


def _added(line: str) -> Words:
    return [("added", line)]


def _changed_lines(old: list[str], new: list[str]) -> Iterator[Words]:
    at = 0
    for line in old:
        twin = next((i for i in range(at, min(at + 20, len(new))) if _alike(line, new[i])), None)
        if twin is None:
            yield [("removed", line)]
            continue
        yield from map(_added, new[at:twin])
        yield word_diff(line, new[twin])
        at = twin + 1
    yield from map(_added, new[at:])


def line_diff(old: list[str], new: list[str]) -> list[Words]:
    if old == new:
        return []
    lines: list[Words] = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(1):
        if lines:
            lines.append([("gap", "…")])
        for tag, i, j, k, m in group:
            if tag == "equal":
                lines += [[("same", _shortened(line))] for line in old[i:j]]
            else:
                lines += _changed_lines(old[i:j], new[k:m])
    return lines


def _closing(page: Ruleset) -> list[str]:
    """The page's own markup, such as a section's </div>, wherever it now is."""
    return sorted(x.text for rule in page.rules() for x in rule.closing if x.kind != "blank")


def rule_changes(old: str, new: str) -> list[RuleChange]:
    if old == new:
        return []
    before, after = Ruleset(old), Ruleset(new)
    pairs = pair_pages(before, after)
    moved = reordered(pairs)
    changes = []
    for rule in after.root.walk():
        former = pairs.get(rule)
        lines = line_diff(own_text(former) if former else [], own_text(rule))
        what = ["changed"] if lines else []
        if former is None:
            what = [f"new, in {_home(rule)}"]
        elif rule.parent and pairs.get(rule.parent) is not former.parent:
            what.insert(0, f"moved from {_home(former)} to {_home(rule)}")
        elif rule in moved:
            what.insert(0, f"moved from {before.number(former)} to {after.number(rule)}")
        old_title = former.title if former and former.title != rule.title else ""
        if old_title:
            what.insert(0, f"renamed from “{old_title}”")
        if what:
            changes.append(RuleChange(rule.title or TOP, what, lines, _path(rule), old_title))
    kept = set(pairs.values())
    changes += [
        RuleChange(rule.title, ["repealed"], line_diff(own_text(rule), []), _path(rule))
        for rule in before.rules()
        if rule not in kept
    ]
    if closing := line_diff(_closing(before), _closing(after)):
        changes.append(RuleChange("Between the sections", ["changed"], closing))
    homes = {x[0][1]: each.title for each in changes for x in each.lines if _is_all(x, "added")}
    return [each._replace(lines=_without_moved(each.lines, homes)) for each in changes]


def _is_all(line: Words, mark: Mark) -> bool:
    return len(line) == 1 and line[0][0] == mark


def _without_moved(lines: list[Words], homes: dict[str, str]) -> list[Words]:
    """Lines that went unchanged to another rule are shown once, there."""
    kept: list[Words] = []
    for home, group in groupby(lines, lambda x: _is_all(x, "removed") and homes.get(x[0][1])):
        run = list(group)
        is_move = home and len(run) > 1
        kept += [[("gap", f"({len(run)} lines, now in “{home}”)")]] if is_move else run
    return kept


def _home(rule: Rule) -> str:
    return rule.parent.title if rule.parent and rule.parent.title else "the page"


def _path(rule: Rule) -> tuple[str, ...]:
    return (*_path(rule.parent), rule.title) if rule.parent else ()
