"""Each edit in the wiki's history, as the rules and cells that it changed."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from wikisync.commands.planning import Planner
from wikisync.commands.timeline import Timeline, is_half_saved
from wikisync.errors import UsageError, near_matches
from wikisync.gamestate.rulebook import same_word
from wikisync.gamestate.values import Integer, either, integer
from wikisync.patterns import regex
from wikisync.plan.changes import PageChange, page_change
from wikisync.plan.draft import Draft
from wikisync.plan.model import NEW_PAGE, Edit, Finding, Page, Revision
from wikisync.plan.rule_diff import RuleChange, as_text
from wikisync.wikitext.visible import key

_AGE = regex(r"(\d{1,5}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)", re.I)
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Change(Struct):
    page: str
    revision: int
    user: str
    time: str
    summary: str
    rules: list[RuleChange] = []
    cells: list[str] = []  # such as "Coral's Foliage: 2 → 99"
    rows: list[str] = []  # whose cells those are
    findings: list[Finding] = []  # that it brought in
    notes: list[str] = []

    @property
    def diff(self) -> str:
        return "\n".join([*map(as_text, self.rules), *self.cells])


class Changes(Struct):
    changes: list[Change]
    notes: list[str]


def after(since: str | int | datetime) -> Callable[[Revision], bool]:
    """A revision's number, a time, or an age."""
    text = str(since).strip()
    if text.isdecimal() and len(text) < 19:
        return lambda revision: revision.id > int(text)
    try:
        if age := _AGE.fullmatch(text):
            time = datetime.now(UTC) - timedelta(**{_UNITS[age[2][0].lower()]: int(age[1])})
        else:
            time = datetime.fromisoformat(text.removesuffix(" UTC"))
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise UsageError(
            f"“{text}” should be a revision's number, a time like 2031-03-10T09:00Z, or an age "
            "like 6h, 2d or 3w."
        ) from None
    return lambda revision: datetime.fromisoformat(revision.time) > time


def _describe(change: Change, found: PageChange) -> None:
    change.rules, change.cells = found.rules, found.cells.described()
    change.cells += [each for table in found.cells.tables for each in table.new_values()]
    rows = (row for table in found.cells.tables for row in table.rows)
    change.rows = [row[0].new or row[0].old or "" for row in rows if any(x.changed for x in row)]
    if not (change.rules or change.cells):
        change.notes.append("No rule or value changed.")


def replayed(timeline: Timeline, starts: list[Revision], edits: list[Revision]) -> Iterator[Change]:
    versions = timeline.versions([*starts, *edits] if edits else [])
    replay, hidden = timeline.replay_from(versions, len(starts)), set[str]()
    if edits:
        replay.new_findings()  # which stood before any of these edits
    for (revision, name, page), following in zip(versions, [*edits[1:], None], strict=False):
        change = Change(revision.page, revision.id, revision.user, revision.time, revision.summary)
        if page is None:
            hidden.add(name)
            change.notes.append("Its text is hidden.")
            yield change
            continue
        if name in hidden:
            hidden.remove(name)
            change.notes.append("This includes what the hidden edits before it changed.")
        was = replay.pages[name]
        base = was if isinstance(was, Page) else Page(page.title, NEW_PAGE, "")
        try:
            _describe(
                change, page_change(Edit(Draft(timeline.now).role(page.title), base, page.text))
            )
            replay.put(name, page)
        except UsageError as error:
            change.notes.append(f"It cannot be read. {error}")
        if not is_half_saved(revision, following):
            change.findings = replay.new_findings()
        yield change


def _page_named(timeline: Timeline, wanted: str) -> str:
    if title := timeline.title_of(wanted):
        return title
    raise UsageError(f"“{wanted}” is not one of the game's pages: {', '.join(timeline.names)}.")


def _of_rule(found: Sequence[Change], title: str) -> list[Change]:
    """Under any of the titles that it had in this time, and with its subrules."""
    titles = {key(title)}
    renames = [{key(x.title), key(x.former)} for each in found for x in each.rules if x.former]
    for pair in [*renames, *reversed(renames)]:
        titles |= pair if titles & pair else set()
    paths = ({key(x) for rule in each.rules for x in rule.path} for each in found)
    return [each for each, path in zip(found, paths, strict=True) if path & titles]


def _if_misspelt(seen: Sequence[Change], player: str, rule: str) -> str:
    near = near_matches(player, (name for x in seen for name in [x.user, *x.rows]))
    near += near_matches(rule, (title for x in seen for each in x.rules for title in each.path))
    others = [f"“{x}”" for x in near if key(x) not in (key(player), key(rule))]
    return f" Did you mean {either(others)}?" if others else ""


def changes(
    session: Planner,
    since: str | int | datetime = "1d",
    *,
    player: str = "",
    page: str = "",
    rule: str = "",
    last: int | None = None,
) -> Changes:
    """Oldest first. A player's are those that they made, and those to their row."""
    is_later, timeline = after(since), Timeline(session)
    title = _page_named(timeline, page) if page else ""
    starts, edits = timeline.since(is_later)
    if last and len(edits) > last:
        timeline.archive.note(f"Only the last {last} of {len(edits)} edits are looked at.")
        latest = {each.page: each for each in [*starts, *edits[:-last]] if each.sha1}
        starts, edits = list(latest.values()), edits[-last:]
    on_page = [x for x in replayed(timeline, starts, edits) if title in ("", x.page)]
    found = _of_rule(on_page, rule) if rule else on_page
    if player:
        found = [x for x in found if key(player) in map(key, [x.user, *x.rows])]
    if edits and not found:
        hint = _if_misspelt(on_page, player, rule)
        timeline.archive.note(
            f"None of the {len(edits)} edits in that time fits the filters.{hint}"
        )
    return Changes(found, timeline.archive.notes)


class Series(Struct):
    """One numeric variable over time."""

    variable: str
    choices: list[str]  # all that could be shown
    points: dict[str, list[tuple[str, int]]]  # each player's times and values, oldest first


def series(session: Planner, since: str, variable: str = "", last: int = 1000) -> Series:
    """By today's rules, which say what is a number and where it is."""
    timeline = Timeline(session)
    state = session.play(timeline.now, session.store.record().public()).state
    if "tracker" not in timeline.pages:
        return Series("", [], {})
    numbers = [x for x in state.variables if x.owner and isinstance(x.type, Integer)]
    choices = [each.name for each in numbers if state.has_place(each)]
    chosen = next((x for x in choices if same_word(x, variable)), choices[0] if choices else "")
    result = Series(chosen, choices, {})
    timeline.pages = {"tracker": timeline.pages["tracker"]}
    starts, edits = timeline.since(after(since)) if chosen else ([], [])
    for revision, _, page in timeline.versions([*starts, *edits][-last:]):
        if page:
            state.replace_page(page.title, page.text)
            for row, text in state.column(chosen).items():
                if (value := integer(text)) is not None:
                    result.points.setdefault(row, []).append((revision.time, value))
    return result
