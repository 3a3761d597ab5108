"""Checking an enactment that was made by hand against the proposal."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from wikisync.commands.amending import enacting
from wikisync.commands.planning import NO_OPTIONS, Options, Planner
from wikisync.commands.timeline import NOT_YET, Timeline, in_order
from wikisync.english.chart import vocabulary
from wikisync.errors import UsageError
from wikisync.game.play import Play
from wikisync.history.comparison import Comparison, Difference
from wikisync.history.typos import words_of
from wikisync.patterns import regex
from wikisync.plan.by_hand import take_in
from wikisync.plan.draft import Draft
from wikisync.plan.merge import merge
from wikisync.plan.model import NEW_PAGE, Edit, HandEdit, Page, Plan, Revision
from wikisync.proposal.post import read_proposal
from wikisync.wiki.summaries import section_and_words, token_in
from wikisync.wikitext.visible import fold

CORRECTING = "fix"  # the number of the one step of a correction
SEARCHED_EDITS = 2000  # of each page, for a summary that names the proposal
_ONE_ENACTMENT = timedelta(days=2)
_ONE_SITTING = timedelta(hours=1)
_CORRECTS = regex(r"Correct revisions? ([\d, ]+) to agree with the proposal")
_TAKES_BACK = regex(r"(?i)(?:undo|undid|revert|take back)")


class Verdict(Struct):
    plan: Plan  # the enactment on the pages as they were, which may have questions
    revisions: list[Revision]
    differences: list[Difference] = []
    notes: list[str] = []
    corrections: list[HandEdit] = []  # each page as it was saved, and as it should have been
    corrected_by: list[Revision] = []  # later edits, made from an earlier check's plan

    @property
    def agrees(self) -> bool:
        return not (self.plan.questions or any(each.matters for each in self.differences))


def _words(text: str) -> str:
    """So that a title is found in its post's address too."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", text).casefold()))


def _without_section(summary: str) -> str:
    return section_and_words(summary)[1].strip()


def _names(summary: str, title: str) -> bool:
    words = _without_section(summary)
    if _TAKES_BACK.match(words):
        return False
    if quoted := re.findall(r'"([^"]+)"', fold(words)):
        return _words(title) in (_words(x).removeprefix("proposal ") for x in quoted[:1])
    return f" {_words(title)} " in f" {_words(words)} "


def _time(revision: Revision) -> datetime:
    return datetime.fromisoformat(revision.time)


def _apart(revision: Revision, edits: list[Revision]) -> timedelta:
    return min(abs(_time(revision) - _time(each)) for each in edits)


def _search(timeline: Timeline, title: str) -> list[Revision]:
    """The latest edit that names it, and those that do in the two days before that."""
    found: list[Revision] = []
    for page in timeline.pages.values() if _words(title) else ():
        for revision in islice(timeline.archive.listed(page, 500), SEARCHED_EDITS):
            if found and max(map(_time, found)) - _time(revision) > _ONE_ENACTMENT:
                break
            if _names(revision.summary, title):
                found.append(revision)
    if not found:
        cause = f"No recent edit summary names “{title}”" if title else "The proposal has no title"
        raise UsageError(
            f"{cause}. Give --revision with a number from `wikisync changes`, or --title."
        )
    latest = max(map(_time, found))
    return sorted((x for x in found if latest - _time(x) <= _ONE_ENACTMENT), key=in_order)


class _Enactment:
    """The pages before the admin's edits, and with those edits but nobody else's."""

    def __init__(self, timeline: Timeline, edits: list[Revision]) -> None:
        archive, firsts = timeline.archive, {each.page: each for each in reversed(edits)}
        if strange := [each for each in edits if each.page not in timeline.names]:
            raise UsageError(
                f"Revision {strange[0].id} is of “{strange[0].page}”, which is not under `pages:` "
                "in the config. Check the number."
            )
        starts, later = timeline.since(
            lambda each: in_order(each) >= in_order(firsts.get(each.page, edits[0]))
        )
        listed = {each.id: each for each in [*starts, *later]}
        self.others = [each for each in listed.values() if each not in edits]
        wanted = {x.id for x in [*starts, *edits]} | {x.parent for x in edits if x.parent}
        known = [listed[number] for number in sorted(wanted) if number in listed]
        texts = {x.id: text for x, text in archive.with_texts(known) if text is not None}
        if hidden := wanted - texts.keys():
            raise UsageError(
                f"Revision {min(hidden)} is hidden, or not yet in the history, so this enactment "
                "cannot be checked. Ask an administrator of the wiki to show it."
            )
        self.before: dict[str, Page | str] = dict.fromkeys(timeline.now, NOT_YET)
        self.before |= {timeline.names[x.page]: Page(x.page, x.id, texts[x.id]) for x in starts}
        self.saved = {each.page: texts[each.id] for each in starts}
        for each in edits:
            base, so_far = texts.get(each.parent, ""), self.saved.get(each.page, "")
            self.saved[each.page], overlaps = merge(base, texts[each.id], so_far)
            if overlaps:
                archive.note(
                    f"Revision {each.id} builds on someone else's edit, which is included."
                )


def _numbers(edits: list[Revision]) -> str:
    return ", ".join(str(each.id) for each in edits)


def revisions_named(edits: list[Revision]) -> str:
    return f"revision{'s' * (len(edits) > 1)} {_numbers(edits)}"


def _correcting(edits: list[Revision]) -> str:
    return f"Correct {revisions_named(edits)} to agree with the proposal"


def _flags(edits: list[Revision]) -> str:
    return " ".join(f"--revision {each.id}" for each in sorted(edits, key=in_order))


def _corrections_since(edits: list[Revision], others: list[Revision]) -> list[Revision]:
    numbers = {str(each.id) for each in edits}
    found = ((each, _CORRECTS.search(each.summary)) for each in others)
    fixes = sorted(
        (x for x, said in found if said and numbers <= set(said[1].split(", "))), key=in_order
    )
    is_undone = fixes and _TAKES_BACK.match(_without_section(fixes[-1].summary))
    return [] if is_undone else fixes


def _edits_not_named(verdict: Verdict, others: list[Revision]) -> Iterator[str]:
    """A correction made since, and what may be the rest of the enactment."""
    edits, pages = verdict.revisions, {x.page for x in verdict.differences if x.matters}
    last, fixes = edits[-1], verdict.corrected_by
    if fixes:
        yield f"It has been corrected since. Check that with {_flags(edits + fixes)}."
    # A save of wikisync's, or an edit that quotes a title, is for something else.
    unexplained = (x for x in others if not (token_in(x.summary) or '"' in fold(x.summary)))
    admins = [x for x in unexplained if x.page in pages and x.user == last.user]
    # By number, since several edits may share a second.
    rest = min(admins, key=lambda x: (min(abs(x.id - y.id) for y in edits), -x.id), default=None)
    if rest and _apart(rest, edits) < _ONE_SITTING:
        yield (
            f"{rest.user} also made revision {rest.id} of “{rest.page}” at about that time"
            f"{f' (“{rest.summary}”)' * bool(rest.summary)}. "
            f"If it is part of the enactment, check with {_flags([*edits, rest])}."
        )


def _steps_done_otherwise(session: Planner, verdict: Verdict) -> Iterator[str]:
    for step in (each for each in verdict.plan.steps if each.outcome == "skipped"):
        yield (
            f"Step {step.number} was skipped, so what the admin did for it shows as a difference, "
            "and a correction takes that back."
        )
    tokens = {token_in(each.summary) for each in verdict.revisions}
    if not any(tokens):  # made by hand, so the log need not be read
        return
    for entry in (each for each in session.store.entries() if each.token in tokens):
        yield f"This was save {entry.id}. `wikisync log {entry.id}` shows how each step was done."


def verify(
    session: Planner,
    text: str,
    revisions: Sequence[int] = (),
    options: Options = NO_OPTIONS,
    *,
    title: str = "",
    name: str = "",
) -> Verdict:
    """Enact the proposal on the pages as they were before those revisions, and compare."""
    proposal, timeline = read_proposal(text), Timeline(session)
    title = title or proposal.frame.title
    edits = timeline.archive.numbered(revisions) if revisions else _search(timeline, title or name)
    made = _Enactment(timeline, edits)
    options = replace(_for(options, is_correction=False), force=True)
    act = enacting(proposal, title or name)
    plan = session.plan(act, options, "verify", pages=made.before)
    verdict = Verdict(plan, edits, notes=timeline.archive.notes)
    if plan.questions:
        return verdict
    before = Draft(made.before)
    expected = {x.title: x.text for x in before.existing()} | {
        x.base.title: x.text for x in plan.edits
    }
    known = vocabulary() | set(words_of(fold(before.page("ruleset").text).lower()))
    for page, saved in made.saved.items():
        role = Draft(timeline.now).role(page)
        comparison = Comparison(
            Edit(role, Page(page, NEW_PAGE, saved), expected.get(page, "")), known
        )
        found = comparison.differences() if saved != expected.get(page) else []
        verdict.differences += found
        if any(each.matters for each in found):
            right = expected.get(page, "") if role == "tracker" else comparison.put_right()
            verdict.corrections.append(HandEdit(page, saved, right))
    if not verdict.agrees:
        # A difference may be no mistake, and correcting it would then make one.
        verdict.corrected_by = _corrections_since(edits, made.others)
        verdict.notes += _edits_not_named(verdict, made.others)
        verdict.notes += _steps_done_otherwise(session, verdict)
    return verdict


def _for(options: Options, *, is_correction: bool) -> Options:
    """The answers to the proposal's steps, or those to the correction's."""
    return replace(
        options,
        answers={x: y for x, y in options.answers.items() if (x == CORRECTING) == is_correction},
        hand={x: y for x, y in options.hand.items() if (x == CORRECTING) == is_correction},
        skip=() if is_correction else options.skip,
        rolls={} if is_correction else options.rolls,
    )


def correction(session: Planner, verdict: Verdict, options: Options = NO_OPTIONS) -> Plan:
    """A plan that puts the differences right on today's pages."""
    numbers, summary = _numbers(verdict.revisions), _correcting(verdict.revisions)

    def act(play: Play) -> str:
        with play.draft.step(CORRECTING, summary):
            take_in(play.draft, verdict.corrections, ("As enacted", "As proposed", "Now"))
            for note in verdict.notes:
                play.draft.note(note)
        return summary

    return session.plan(act, _for(options, is_correction=True), f"correct {numbers}")
