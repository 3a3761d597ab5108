"""Adding, naming and moving rules, and moving their parts."""

import re
from itertools import pairwise

from msgspec.structs import replace

from wikisync.amend import tables
from wikisync.amend.found import Found, as_one
from wikisync.amend.insertion import insert
from wikisync.amend.payloads import source_of
from wikisync.amend.targets import Targets
from wikisync.amend.titles import TAG, titled, untagged
from wikisync.amend.units import find_whole
from wikisync.english.instructions import (
    SAME_RULE,
    AddRule,
    Copy,
    Insert,
    Move,
    Position,
    Rename,
    Retag,
    RuleRef,
    Split,
    Swap,
    Text,
    in_standing_order,
    inside,
    is_scoped,
)
from wikisync.errors import Doubt
from wikisync.patterns import regex
from wikisync.wikitext import edits, prose
from wikisync.wikitext.lines import Line, split_lines
from wikisync.wikitext.ruleset import DYNASTIC, Rule

_SET_AS_TITLE = regex(r"=+ *(.+?) *=+|'''([^\n]{1,60}?)''':?")
_SHORT_TITLE = regex(r"([“\"]?[A-Z][\w'’-]*(?: (?:[A-Z][\w'’-]*|of|the|and|an?)){0,4}[”\"]?):?-?")
_OPPOSITES = {"active": "inactive", "inactive": "active", "on": "off", "off": "on"}


def _destination(targets: Targets, position: Position | None) -> tuple[Rule, Rule | None]:
    """The parent, and the sibling to go before."""
    position = position or Position("in", RuleRef(DYNASTIC))
    rule = targets.rule(position.place)
    if position.relation in ("in", "end", "start"):
        if not rule.level and rule is not targets.draft.ruleset.dynastic:
            raise Doubt("Say which section of the ruleset the rule goes in.")
        return rule, next(iter(rule.subrules), None) if position.relation == "start" else None
    if rule.parent is None or rule.level == 1:
        raise Doubt("A rule cannot stand beside a section. Say which section it goes in.")
    index = rule.parent.subrules.index(rule) + (position.relation == "after")
    return rule.parent, next(iter(rule.parent.subrules[index:]), None)


def _place_numbered(targets: Targets, instruction: AddRule) -> tuple[Rule, Rule | None]:
    stem, _, last = instruction.number.rpartition(".")
    parent = targets.rule(RuleRef(number=stem)) if stem else None
    named = _destination(targets, instruction.position)[0] if instruction.position else parent
    if not parent or named is not parent or not 0 < int(last[:4]) <= len(parent.subrules) + 1:
        raise Doubt(
            f"A new rule there would not be number {instruction.number}. Say where it goes."
        )
    return parent, next(iter(parent.subrules[int(last) - 1 :]), None)


def _check_unique(targets: Targets, title: str, parent: Rule, rule: Rule | None = None) -> None:
    rivals = parent.subrules if parent.level > 1 else list(parent.walk())[1:]
    if any(
        x is not rule and untagged(x.title).casefold() == untagged(title).casefold() for x in rivals
    ):
        reason = f"There is already a rule called “{title}” there. Was this enacted before?"
        targets.draft.ask(Doubt(reason, answers=["anyway"]))


def _new_rule(targets: Targets, title: str, parent: Rule, before: Rule | None = None) -> Rule:
    _check_unique(targets, title, parent)
    rule = targets.draft.ruleset.add(
        title, parent, parent.subrules.index(before) if before else None
    )
    targets.added.append(rule)
    return rule


def _heading_of(line: str, *, is_first: bool) -> str:
    """The title that a line of new text gives, if it is set as one."""
    found = _SET_AS_TITLE.fullmatch(line) or (is_first and _SHORT_TITLE.fullmatch(line))
    return next(filter(None, found.groups()), "").strip("'“”\": ") if found else ""


def _headed_rules(instruction: AddRule) -> list[AddRule]:
    """The text's own titles give the rules, where the instruction names none."""
    lines = instruction.text.source.split("\n") if instruction.text else [""]
    if numbered := re.fullmatch(r"(\d+(?:\.\d+)+)\.? (.+)", lines[0]):
        where = None if instruction.position == Position("in", SAME_RULE) else instruction.position
        instruction, lines[0] = (
            replace(instruction, number=numbered[1], position=where),
            numbered[2],
        )
    if not _heading_of(lines[0], is_first=True) or len(lines) < 2:
        raise Doubt("The new rule has no title.")
    styles = [re.findall(r"^(?:=+|'''|)", line)[0] for line in lines]
    starts = [0] + [
        at
        for at, line in enumerate(lines[1:-1], 1)
        if instruction.is_several and styles[at] == styles[0] and _heading_of(line, is_first=True)
    ]
    return [
        replace(
            instruction,
            title=_heading_of(lines[start], is_first=True),
            text=Text("\n".join(lines[start + 1 : end]).strip(), is_block=True),
        )
        for start, end in pairwise([*starts, len(lines)])
    ]


def add_rule(targets: Targets, instruction: AddRule) -> None:
    if not instruction.title:
        recent = targets.recent
        for each in in_standing_order(_headed_rules(instruction)):
            targets.recent = recent
            add_rule(targets, each)
        return
    first, _, rest = instruction.text.source.partition("\n") if instruction.text else ("", "", "")
    if rest and _heading_of(first, is_first=True) == instruction.title:
        instruction = replace(instruction, text=Text(rest.strip(), is_block=True))
    parent, before = _destination(targets, instruction.position)
    if re.match(r"\d+(\.\d+)+\b", instruction.title):
        reason = "The title starts with a number, though the wiki numbers rules itself. Keep it?"
        targets.draft.ask(Doubt(reason, answers=["as-written"], suggested="as-written"))
    if instruction.number:
        parent, before = _place_numbered(targets, instruction)
    if not instruction.text and parent.level > 1:
        # With no text, this may mean that a rule of that name is to be moved here.
        _check_unique(targets, instruction.title, targets.draft.ruleset.root)
    rule = current = _new_rule(targets, instruction.title, parent, before)
    lines = split_lines(source_of(targets.draft, instruction.text)) if instruction.text else []
    # Headings within the text are the new rule's subrules.
    starts = [at for at, line in enumerate(lines) if line.kind == "heading"]
    levels = sorted({len(lines[at].mark) for at in starts})
    for start, end in zip([-1, *starts], [*starts, len(lines)], strict=True):
        if start >= 0 and not (start == 0 and titled([rule], lines[0].words, lambda _: None)):
            depth = levels.index(len(lines[start].mark))
            holder = next(
                x for x in (current, *current.ancestors()) if x.level <= rule.level + depth
            )
            current = targets.draft.ruleset.add(lines[start].words, holder)
        text = "\n".join(line.text for line in lines[start + 1 : end]).strip("\n")
        if text:
            edits.append_lines(current, split_lines(text))
    noun = "subrule" if parent.level > 1 else "rule"
    targets.changed(rule, f"Added the {noun} “{rule.title}” to {parent.title or parent.page_name}")
    if parent.level > 1:
        targets.recent.append(parent)
    if not lines:
        targets.draft.note("The rule has no text.")


def copy(targets: Targets, instruction: Copy) -> None:
    found = as_one(find_whole(targets, instruction.place))
    if found.kind != "rule":
        if instruction.title or not instruction.position:
            raise Doubt(f"Say where the copy of {found} goes.")
        kind = found.kind if found.kind in ("item", "paragraph", "sentence") else "text"
        words = Text(edits.with_markup(found.span).source, is_block=True)
        return insert(targets, Insert(words, kind, instruction.position))
    if found.rule.level < 2:
        raise Doubt(f"{found} is a whole section, which wikisync does not copy.")
    found.rule.check_whole()
    originals = list(found.rule.walk())
    parent, before = _destination(targets, instruction.position)
    copies = {
        found.rule: _new_rule(
            targets, instruction.title or found.rule.heading.words, parent, before
        )
    }
    for rule in originals:
        if rule.parent in copies and rule is not found.rule:
            copies[rule] = targets.draft.ruleset.add(rule.heading.words, copies[rule.parent])
        if text := rule.source.strip("\n"):
            edits.append_lines(copies[rule], split_lines(text))
    return targets.changed(copies[found.rule], f"Copied {found} as “{copies[found.rule].title}”")


def rename(targets: Targets, instruction: Rename) -> None:
    rule = targets.rule(instruction.rule)
    if rule.parent is None:
        raise Doubt("The ruleset itself has no title to change.")
    old, title = rule.title, instruction.title
    _check_unique(targets, title, rule.parent, rule)
    tags = old[len(untagged(old)) :]
    named_with_tags = isinstance(instruction.rule, RuleRef) and TAG.search(instruction.rule.title)
    rule.retitle(title if TAG.search(title) or named_with_tags else title + tags)
    targets.changed(rule, f"Renamed “{old}” to “{rule.title}”")


def retag(targets: Targets, instruction: Retag) -> None:
    rule, tag = targets.rule(instruction.rule), instruction.tag
    old = rule.title
    states = re.compile(rf"(?<=[\[{{])(?:{tag}|{_OPPOSITES[tag.lower()]})(?=[\]}}])", re.I)
    title, count = states.subn(tag, rule.heading.words)
    if not count:
        raise Doubt(f"The title “{old}” has no tag to set to {tag}. Rename the rule instead.")
    rule.retitle(title)
    targets.changed(
        rule,
        f"Renamed “{old}” to “{rule.title}”" if old != rule.title else f"“{old}” was {tag} already",
    )


def move(targets: Targets, instruction: Move) -> None:
    found, position = targets.find(instruction.place), instruction.position
    if position is None:
        sections = [x for x in targets.rule(instruction.place).ancestors() if x.level < 2]
        if not sections:
            raise Doubt("That is in no section, so it is unclear where it goes. Name a section.")
        parent, before = sections[0], None
    elif instruction.is_paragraph or any(each.kind != "rule" for each in found):
        return _move_part(targets, instruction, position)
    else:
        parent, before = _destination(targets, position)
    for each in found:
        if each.rule.level < 2:
            raise Doubt(f"{each} is a whole section, which wikisync does not move.")
        targets.draft.ruleset.move(each.rule, parent, before)
        where = f"before “{before.title}”" if before else f"to the end of “{parent.title}”"
        targets.changed(each.rule, f"Moved {each} {where}")
    if position and isinstance(position.place, RuleRef) and position.place.pointer:
        targets.remember(parent)
    return None


def swap(targets: Targets, instruction: Swap) -> None:
    found = [each for place in instruction.places for each in find_whole(targets, place)]
    if [each.kind for each in found] == ["rule", "rule"]:
        return _swap_rules(targets, found[0].rule, found[1].rule)
    if len(found) != 2 or found[0].rule is not found[1].rule or "rule" in (x.kind for x in found):
        raise Doubt("Only two rules, or two parts of one rule, can change places.")
    first, second = sorted(found, key=lambda each: each.span.start)
    rule, what = first.rule, f"Swapped {first} and {second} in “{first.rule.title}”"
    if first == second or any(x.span.text.endswith((":", ":-")) for x in (first, second)):
        raise Doubt(f"It is unclear what is to change places with {first}.")
    one, other = edits.with_markup(first.span), edits.with_markup(second.span)
    sources = one.source, other.source
    edits.splice(other, sources[0])
    edits.splice(one, sources[1])
    return targets.changed(rule, what)


def _swap_rules(targets: Targets, one: Rule, other: Rule) -> None:
    parent = one.parent
    if parent is None or parent is not other.parent or one is other or one.level < 2:
        raise Doubt("Only two rules under one heading can change places.")
    first, second = sorted((one, other), key=parent.subrules.index)
    after = next(iter(parent.subrules[parent.subrules.index(second) + 1 :]), None)
    targets.draft.ruleset.move(second, parent, first)
    targets.draft.ruleset.move(first, parent, after)
    targets.changed(first, f"Swapped “{first.title}” and “{second.title}”")


def _move_part(targets: Targets, instruction: Move, position: Position) -> None:
    found = as_one(find_whole(targets, instruction.place))
    if found.kind == "text" and (content := edits.content(found.rule)):
        found = Found("passage", prose.span_of(found.rule, content))
    was, lines = str(found), found.span.lines
    if found.kind in ("title", "text", "column", "cell"):
        raise Doubt(f"wikisync cannot move {found}.")
    is_prose = found.kind != "rule" and all(line.kind == "text" for line in lines)
    if instruction.is_paragraph and not is_prose:
        raise Doubt(f"wikisync cannot make a paragraph of {found}.")
    targets.remember(found.rule)
    anchor = targets.one(position.place)
    if found.kind == "row":
        return _move_row(targets, found, anchor, position.relation)
    anchor_lines, relation = anchor.span.lines, position.relation
    if (
        found.span.is_whole_lines
        and anchor.kind in ("item", "paragraph", "list")
        and (relation in ("before", "after") or anchor.kind == "list")
    ):
        remaining = [line for line in anchor_lines if line not in lines]
        if not remaining or (anchor.kind != "list" and remaining != anchor_lines):
            raise Doubt(f"{was} cannot be moved next to itself.")
        if anchor.kind == "paragraph":
            remaining += prose.list_after(anchor.rule, remaining[-1])
        _take_out(found.rule, lines)
        if lines[0].mark and anchor.kind != "paragraph":
            lines = edits.as_items(lines, remaining[0])
        at_start = relation in ("before", "start")
        index = anchor.rule.lines.index(remaining[0 if at_start else -1]) + (not at_start)
        edits.insert_lines(anchor.rule, index, lines)
    elif (
        anchor.kind == "rule"
        and anchor.rule.level > 1
        and found.kind in ("paragraph", "passage", "list", "table")
    ):
        _take_out(found.rule, lines)
        if relation == "start" and (content := edits.content(anchor.rule)):
            edits.insert_lines(anchor.rule, anchor.rule.lines.index(content[0]), lines)
        else:
            edits.append_lines(anchor.rule, lines)
    else:
        # Where it lands is looked up afresh, since cutting it out shifts the text.
        whole = edits.with_markup(found.span)
        has_stop = whole._replace(start=whole.end, end=whole.end + 1).source == "."
        text = Text(whole.source + "." * (has_stop and instruction.is_paragraph), is_block=True)
        edits.cut(found.span)
        kind = "paragraph" if instruction.is_paragraph else found.kind
        kind = "item" if lines[0].mark and kind != "sentence" else kind
        insert(targets, Insert(text, "text" if kind == "quoted" else kind, position))
    targets.draft.did(f"Moved {was} from “{found.rule.title}”", found.rule.title)
    return targets.remember(anchor.rule, [line for line in lines if line in anchor.rule.lines])


def _move_row(targets: Targets, row: Found, anchor: Found, relation: str) -> None:
    table, what = tables.table_of(row), f"Moved {row} in “{row.rule.title}”"
    if (
        anchor.kind == "row"
        and anchor.span.lines == row.span.lines
        and relation in ("before", "after")
    ):
        before = table.row_index(anchor.span) + (relation == "after")
    elif anchor.kind != "row" and table.line in anchor.span.lines and relation in ("start", "end"):
        before = 1 if relation == "start" else len(table.table.rows)
    else:
        raise Doubt("A row can move only within its own table.")
    table.move_row(table.row_index(row.span), before)
    targets.changed(row.rule, what)


def _take_out(rule: Rule, lines: list[Line]) -> None:
    if prose.hanging_list(rule, lines[-1]):
        raise Doubt("A list hangs on that paragraph. Say whether the list goes with it.")
    edits.remove_lines(rule, lines)


def split(targets: Targets, instruction: Split) -> None:
    """Make a paragraph, perhaps with its list, a subrule. Its lines stay the same lines."""
    place = instruction.part
    if not is_scoped(place) and instruction.parent:
        place = inside(place, instruction.parent)
    found = targets.one(place)
    if found.kind in ("rule", "title", "text", "row", "cell") or not found.span.is_whole_lines:
        raise Doubt(f"Only whole paragraphs and lists can become a subrule, not {found}.")
    parent = targets.rule(instruction.parent) if instruction.parent else found.rule
    was, lines = str(found), found.span.lines
    _take_out(found.rule, lines)
    rule = _new_rule(targets, instruction.title, parent)
    edits.append_lines(rule, lines)
    targets.draft.did(f"Took {was} out of “{found.rule.title}”", found.rule.title)
    targets.changed(rule, f"Made it the subrule “{rule.title}” of “{parent.title}”")
    targets.recent.append(parent)
