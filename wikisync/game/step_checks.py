"""Warnings on steps, triggers and definitions that would stop an action when it reached them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from wikisync.english.instructions import (
    BY_ITS_VALUE,
    Amount,
    Cell,
    Change,
    Compare,
    Constant,
    Either,
    Unknown,
    Unread,
    Value,
    parts,
)
from wikisync.game import actions, duties
from wikisync.game.actions import Action
from wikisync.game.effects import PARITIES
from wikisync.game.groups import group_kind, plain_lead
from wikisync.game.play import Play
from wikisync.game.reach import Reach
from wikisync.game.ruleset_checks import REWORD
from wikisync.game.terms import terms
from wikisync.plan.model import Finding
from wikisync.wikitext.lines import Line
from wikisync.wikitext.ruleset import Rule
from wikisync.wikitext.visible import key, shown

_PARITIES = tuple(map(Constant, PARITIES))


class Wording(NamedTuple):
    """A step, trigger or definition."""

    rule: Rule
    text: str
    meaning: Callable[[], Value | None]  # which takes long to work out


def wordings(play: Play, reach: Reach) -> list[Wording]:
    found = [
        wording
        for rule, sentences in play.state.by_rule.items()
        if reach.includes(rule, " ".join([each.text for each in sentences]))
        for action in actions.actions_in(play.state, rule)
        for wording in _of_action(play, action)
        if reach.includes(rule, wording.text)
    ]
    faces = [x.text for x in play.state.mentioning("{") if reach.includes(x.rule, x.text)]
    return found + list(_definitions(play, {*faces, *(each.text for each in found)}))


def check_wordings(play: Play, found: Iterable[Wording]) -> Iterator[Finding]:
    for rule, text, meaning in found:
        for fault in _faults(play, meaning()):
            yield Finding("warning", rule.title, f"“{text}” {fault}.", REWORD)


def _unread() -> None:
    return None


def _of_action(play: Play, action: Action) -> Iterator[Wording]:
    rule, lead, how, read = action.lead.rule, action.lead.text, action.how, play.reader.read
    yield from _steps(play, rule, action.steps)
    yield from (Wording(rule, each.text, partial(read, each.text)) for each in action.trailing)
    if action.is_duty and how.order:
        yield Wording(rule, lead, partial(read, how.order))
    if action.is_duty and (how.trigger or how.unread):
        yield Wording(rule, lead, _unread if how.unread else partial(duties.trigger, play, action))


def _steps(play: Play, rule: Rule, lines: list[Line]) -> Iterator[Wording]:
    for line in lines:
        substeps = play.substeps(line, rule)
        if not substeps:
            yield Wording(rule, shown(line.words), partial(play.reader.step, line))
        elif not (group_kind(play, line) or plain_lead(play, line)):
            yield Wording(rule, shown(line.words), _unread)
        yield from _steps(play, rule, substeps)


def _definitions(play: Play, texts: set[str]) -> Iterator[Wording]:
    """Only of terms that a step or a die's face leads to: most such sentences are for players."""
    unread = dict(terms(play.state))
    verbs = {form: verb for verb, each in unread.items() for form in (verb, key(each[0].inflected))}
    waiting, used = list(texts), set()
    while waiting:
        for word in verbs.keys() & re.findall(r"\w+", waiting.pop().lower()):
            used.add(verbs[word])
            waiting += {term.effects for term in unread.pop(verbs[word], ())}
    for verb in sorted(used):
        for effects, term in {term.effects: term for term in terms(play.state)[verb]}.items():
            first = term.sentences[0]
            yield Wording(first.rule, first.text, partial(play.reader.read, effects))


def _faults(play: Play, instruction: Value | None) -> Iterator[str]:
    for part in parts(instruction or Unread()):
        match part:
            case Unread() | Either() | Unknown():
                yield "is not understood"
            case Cell():
                yield from _use(play, part, None)
            case Change(cell, "set", amount):
                yield from _use(play, cell, amount)
            case Compare(Cell() as cell, "=" | "≠", amount) if amount not in _PARITIES:
                yield from _use(play, cell, amount)


def _use(play: Play, cell: Cell, value: Amount | None) -> Iterator[str]:
    state, name = play.state, cell.variable
    if name == BY_ITS_VALUE:
        return
    variable = state.declared(name, owned=cell.who is not None)
    if variable is None:
        is_written = state.draft.has_tracker and (
            state.rosters_with(name) if cell.who else state.fields_called(name)
        )
        if state.draft.has_tracker and not is_written and name not in play.dynasty.derived:
            yield f"uses {name}, which is neither declared nor on the tracker"
    elif isinstance(value, Constant) and variable.type.spell(value.text) is None:
        yield f"uses “{value.text}”, but {variable.name} is {variable.type.description}"
