"""Finding a rule by its title or number."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from wikisync.english.lexicon import MARKERS
from wikisync.errors import Doubt, near_matches
from wikisync.patterns import regex
from wikisync.plan.draft import Draft
from wikisync.wikitext.ruleset import DYNASTIC, Rule
from wikisync.wikitext.visible import key, shown

TAG = regex(r"\s*(?:\[[^\[\]]*\]|\{[^{}]*\})")
_TAGS = regex(rf"(?<=\S)(?:{TAG.pattern})+$")
_MARKER = regex(rf"^(?:{'|'.join(MARKERS)})\s*", re.I)


def untagged(title: str) -> str:
    return _TAGS.sub("", title)


def unmarked(title: str) -> str:
    return _MARKER.sub("", title)


@lru_cache(maxsize=16384)
def spellings(title: str) -> frozenset[str]:
    """How a sentence may name this rule without quotation marks."""
    return frozenset([title, untagged(title), unmarked(untagged(title))])


@lru_cache(maxsize=16384)
def _keys(title: str) -> tuple[str, ...]:
    """From the strictest comparison to the loosest."""
    exact = re.sub("[\"']", "", key(title))
    tagless = untagged(exact.rstrip(".,:; "))
    markerless = unmarked(tagless)
    return exact, tagless, markerless, markerless.removeprefix("the ").removesuffix(" rules")


@lru_cache(maxsize=16384)  # every instruction looks at every heading
def _heading_keys(words: str) -> tuple[str, ...]:
    return _keys(shown(words))


def titled(rules: Sequence[Rule], title: str, note: Callable[[str], None]) -> list[Rule]:
    wanted = _keys(title)
    for looseness, each in enumerate(wanted):
        found = [rule for rule in rules if _heading_keys(rule.heading.words)[looseness] == each]
        if looseness == 3 and not _keys(title)[2].endswith(" rules"):
            found = [x for x in found if x.level == 1 or not _keys(x.title)[2].endswith(" rules")]
        if found:
            if looseness > 1 and found[0].level > 1:
                note(f"No rule has the exact title “{title}”; took “{found[0].title}”.")
            return found
    labelled = [x for x in rules if _keys(x.title)[1].partition(": ")[2] == wanted[1] != ""]
    if len(labelled) == 1:
        note(f"No rule has the exact title “{title}”; took “{labelled[0].title}”.")
    return labelled if len(labelled) == 1 else []


def find_rule(draft: Draft, title: str, number: str, within: Rule) -> Rule:
    ruleset = draft.holding(within)
    if title == DYNASTIC and not number and ruleset.dynastic:
        return ruleset.dynastic
    rules = list(within.walk())[1:]
    numbered = re.fullmatch(r"(?:Rule )?(\d+(?:\.\d+)+)[.:,]? *[-–(]? *(.*?)\)?", title)
    if numbered and not number and not titled(rules, title, draft.note):
        number, title = numbered.groups()
    by_number = [rule for rule in rules if number and ruleset.number(rule) == number]
    found = titled(rules, title, draft.note) if title else by_number
    if title and number and found:
        if by_number and by_number[0] in found:
            return by_number[0]
        other = f"“{by_number[0].title}”" if by_number else "not on the page"
        reason = f"Rule {number} is {other}, and “{found[0].title}” is {ruleset.number(found[0])}."
        options = {rule.title: rule for rule in found[:1] + by_number}
        return options[draft.ask(Doubt(reason, near=options, suggested=found[0].title))]
    if len(found) > 1:
        options = {ruleset.number(rule): rule for rule in found}
        listing = ", ".join(f"{at} (in {x.parent.title})" for at, x in options.items() if x.parent)
        reason = f"{len(found)} rules are called “{title}”: {listing}. Which is meant?"
        return options[draft.ask(Doubt(reason, answers=options))]
    if found:
        return found[0]
    where = f" in “{within.title}”" if within.level else ""
    reason = (
        f"There is no rule called “{title}”{where}."
        if title
        else f"There is no rule {number}{where}."
    )
    near = near_matches(title, [rule.title for rule in ruleset.rules()])
    near += [rule.title for rule in by_number if rule.title not in near]
    is_close = near and SequenceMatcher(None, key(title), _keys(near[0])[2]).ratio() > 0.7
    doubt = Doubt(reason, near=near, missing=title, suggested=near[0] if is_close else "")
    return find_rule(draft, draft.ask(doubt), "", ruleset.root)
