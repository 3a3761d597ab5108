"""The dynastic rules' text that is in force: neither deferred nor waiting to be inserted."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from wikisync.english.lexicon import MARKERS
from wikisync.errors import Doubt
from wikisync.patterns import regex
from wikisync.plan.draft import REMARK
from wikisync.wikitext.lines import Line
from wikisync.wikitext.members import is_none
from wikisync.wikitext.prose import split_sentences
from wikisync.wikitext.ruleset import Rule, Ruleset
from wikisync.wikitext.tracker import Tracker
from wikisync.wikitext.visible import key, plain

_AMENDS = regex(
    r"(?:(?:In|To|If|Then)\b[^.]{0,120}?\s)?"
    r"(?i:add|amend|append|change|create|enact|insert|replace|reword|rewrite)\b"
    r"(?=.*\b(?i:(?:sub-?)?rule|as follows|to read|the following (?:text|paragraph))\b)"
)
_HEADS_A_SETTING = regex(
    r"(?im)![ ']*(?:default|initial|starting|min(?:imum)?|max(?:imum)?)(?: value)?[ ']*(?:!!|$)"
)


class Sentence(NamedTuple):
    text: str
    rule: Rule
    line: Line

    def not_understood(self) -> Doubt:
        return Doubt(
            f"This sentence of “{self.rule.title}” is not understood: “{self.text}” "
            "Reword it under `readings:` in the config."
        )


def marker(line: Line) -> str:
    """The marker that a title or line begins with, as a reader sees it."""
    if line.kind in ("table", "furniture") or not ("PUSH" in line.text or "DELAY" in line.text):
        return ""
    return next((each for each in MARKERS if plain(line.words).startswith(each)), "")


def is_deferred(rule: Rule) -> bool:
    return any(marker(each.heading) for each in (rule, *rule.ancestors()))


def _live_lines(rule: Rule) -> Iterator[Line]:
    deferred_depth = None
    for line in rule.lines:
        if line.kind not in ("text", "item"):
            continue
        if deferred_depth is not None and len(line.mark) > deferred_depth:
            continue
        deferred_depth = None
        if marker(line):
            deferred_depth = len(line.mark) if line.kind == "item" else None
        elif line.kind == "item" or not _AMENDS.match(line.text):
            yield line
        elif line.text.rstrip().endswith((":", ":-")) and " must " not in line.text:
            return  # all that follows is an instruction's text
        elif line.text.startswith(("If", "To")) and '"' not in plain(line.text):
            yield line


def reading_key(sentence: str) -> str:
    return key(sentence).lstrip("*#:; ").rstrip(". ")


@lru_cache(maxsize=65536)
def _sentences(source: str) -> list[str]:
    return split_sentences(plain(source))


class LiveText:
    """Sentences folded as `plain` folds them, and reworded where the config has a reading."""

    def __init__(self, readings: Mapping[str, str]) -> None:
        self.readings = {reading_key(old): new for old, new in readings.items()}
        # An amendment touches a rule or two, so the others are not read again.
        self._read: dict[Rule, tuple[list[tuple[Line, str]], list[Sentence]]] = {}

    def by_rule(self, ruleset: Ruleset) -> dict[Rule, list[Sentence]]:
        found: dict[Rule, list[Sentence]] = {}
        waiting = [ruleset.dynastic] if ruleset.dynastic else []
        while waiting:
            rule = waiting.pop()
            if not marker(rule.heading):
                lines = [(line, line.text) for line in rule.lines]
                if rule not in self._read or self._read[rule][0] != lines:
                    self._read[rule] = lines, list(self._own_sentences(rule))
                if sentences := self._read[rule][1]:
                    found[rule] = sentences
                waiting += reversed(rule.subrules)
        return found

    def _own_sentences(self, rule: Rule) -> Iterator[Sentence]:
        for source, line in _blocks(rule):
            for text in _sentences(source):
                reading = self.readings.get(reading_key(text)) if self.readings else None
                if reading is None:
                    yield Sentence(text, rule, line)
                elif reading_key(reading) != REMARK:
                    yield from (Sentence(each, rule, line) for each in _sentences(reading))


def _blocks(rule: Rule) -> list[tuple[str, Line]]:
    """Each live paragraph, list item or row of settings, with its last line."""
    blocks: list[tuple[str, Line]] = []
    live, follows_prose = set(_live_lines(rule)), False
    for line in rule.lines:
        if line in live and line.kind == "text" and follows_prose:
            blocks[-1] = f"{blocks[-1][0]} {line.words}", line
        elif line in live:
            blocks.append((line.words, line))
        elif line.kind == "table" and _HEADS_A_SETTING.search(line.text):
            blocks += [(row, line) for row in _rows_as_sentences(line.text)]
        follows_prose = line in live and not line.mark
    return blocks


def _rows_as_sentences(table: str) -> Iterator[str]:
    """Such as "Oil: Minimum 0, Default 4."."""
    page = Tracker(table)
    for roster in page.rosters:
        for entry in roster.entries:
            cells = list(zip(roster.columns, page.row_values(roster, entry), strict=False))[1:]
            yield f"{entry.name}: {', '.join(f'{x} {y}' for x, y in cells if not is_none(y))}."
