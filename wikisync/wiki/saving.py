"""The only code that writes to a wiki. The caller holds the lock.

MediaWiki has no transaction across pages, so a save is journalled: after any failure it is either
finished exactly once or taken back.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from wikisync.errors import Conflict, OutsideError, UsageError, WikisyncError
from wikisync.plan.changes import only_rule, page_changes
from wikisync.plan.merge import includes, merge
from wikisync.plan.model import NEW_PAGE, Edit, Page, Plan
from wikisync.plan.rule_diff import unified
from wikisync.wiki.base import Landing, Unconfirmed, Wiki
from wikisync.wiki.refusals import Refusal
from wikisync.wiki.store import FROM_FILE, Entry, State, Store
from wikisync.wiki.summaries import TAKING_BACK, Summary, job_of

_MERGE_ATTEMPTS = 3
ENACT = "enact "  # how the intent of an enactment begins


class Stale(Conflict):
    """The game has moved on, and nothing of the plan is on its pages."""

    def __init__(self, cause: str, others: Sequence[Edit] = ()) -> None:
        diff = "".join(
            unified(x.base.title, x.base.text, x.text)
            or f"“{x.base.title}” has its old text again.\n"
            for x in others
        )
        super().__init__(f"{cause} Nothing was saved. Make a new plan.", diff)
        self.cause, self._others = cause, list(others)

    @cached_property
    def changes(self) -> list[str]:
        """What the diff comes to, by rule and by cell."""
        try:
            return [what for each in page_changes(self._others) for what in each.described()]
        except UsageError:  # a page past the limits
            return []


class Stuck(Conflict):
    """Half saved, and others' edits prevent both finishing and taking back."""


class Saved(NamedTuple):
    entry: Entry
    # The pages that now hold someone else's edit as well as the plan's.
    merged: Sequence[tuple[Edit, Landing]] = ()


def save(plan: Plan, wiki: Wiki, store: Store) -> Saved:
    revisions = wiki.prepare(list(plan.read), [edit.base.title for edit in plan.edits])
    check_fresh(plan, revisions, wiki, store)
    job = _Save(store.begin(plan), plan, wiki, store)
    saved = job.to_an_end(job.write_the_rest)
    if not job.failure:
        return saved
    taken_back = "".join(f" “{edit.base.title}” was taken back." for edit in job.written)
    cause = f"{job.failure}{taken_back}"
    if isinstance(job.failure, Conflict):
        raise _overtaken(cause, wiki, plan, [job.unwritten[0].base.title])
    raise OutsideError(f"{cause} Nothing was saved.")


def check_fresh(plan: Plan, revisions: Mapping[str, int], wiki: Wiki, store: Store) -> None:
    """Raise Conflict, with what changed, unless all that the plan rests on is as it was."""
    if FROM_FILE in plan.intent and (done := store.entries("state = 'saved'", intent=plan.intent)):
        raise Conflict(f"This plan was saved already, as save {done[0].id} at {done[0].time}.")
    if changed := [x for x, revision in plan.read.items() if revisions.get(x) != revision]:
        cause = f"{quoted(changed)} changed after this plan was made."
        raise _overtaken(cause, wiki, plan, changed)
    if store.record().public() != plan.record_before.public():
        raise Stale("The game's record changed after this plan was made.")


def settle(entry: Entry, wiki: Wiki, store: Store) -> Saved:
    """Bring an interrupted save to one of its ends. The entry's state then says which."""
    job = _Save(entry, store.plan(entry), wiki, store)
    return job.to_an_end(job.resume)


def reopen(entry: Entry, landed: str, wiki: Wiki, store: Store) -> None:
    """A save that was given up has reached this page after all, so it is unfinished again."""
    plan = store.plan(entry)
    now = {page.title: page for page in wiki.read(list(plan.read) or [landed]).values()}
    late, *rest = sorted(plan.edits, key=lambda edit: edit.base.title != landed)
    # A page that was taken back can be written again, unless someone has edited it since.
    restored = {x.base.title: now[x.base.title] for x in rest if _is_as_it_was(x, now)}
    plan.edits = [late, *(replace(x, base=restored.get(x.base.title, x.base)) for x in rest)]
    plan.read |= {title: page.revision for title, page in restored.items()}
    later = [each for each in store.entries("state = 'saved'") if each.id > entry.id]
    is_repeated = any(each.carries_out(entry.command) for each in later)
    state: State = "taking-back" if is_repeated else "writing"
    if plan.record_before != plan.record_after and plan.record_before != store.record():
        plan.record_after, state = plan.record_before, "taking-back"
    if landed in now and includes(now[landed].text, late.text, late.base.text):
        state = "taken-back"  # someone has reverted it
    store.reopen(entry, plan, state)


def _is_as_it_was(edit: Edit, pages: Mapping[str, Page]) -> bool:
    return edit.base.title in pages and pages[edit.base.title].text == edit.base.text


def quoted(titles: Iterable[str]) -> str:
    return " and ".join(f"“{title}”" for title in titles)


def _overtaken(cause: str, wiki: Wiki, plan: Plan, titles: list[str]) -> Stale:
    """With who has done what to these pages since the plan read them, as far as can be told."""
    known, found, editors = {edit.base.title: edit for edit in plan.edits}, [], set[str]()
    with suppress(WikisyncError):  # the conflict is the news, with or without its diff
        for title, page in wiki.read(titles).items():
            if title in known:
                found.append(replace(known[title], text=page.text))
            elif (old := wiki.old_text(plan.read[title])) is not None:
                found.append(Edit("other", Page(title, plan.read[title], old), page.text))
        editors = {name for edit in found for name in wiki.editors_since(edit.base)}
    return Stale(cause + f" Edited by {', '.join(sorted(editors))}." * bool(editors), found)


def _reversed(edit: Edit) -> Edit:
    return Edit(edit.role, Page(edit.base.title, edit.base.revision, edit.text), edit.base.text)


class _Save:
    def __init__(self, entry: Entry, plan: Plan, wiki: Wiki, store: Store) -> None:
        self.entry, self.plan, self.wiki, self.store = entry, plan, wiki, store
        self.failure: WikisyncError | None = None  # why it was given up
        self._merged: list[tuple[Edit, Landing]] = []
        self._is_resumed = False  # so an earlier run may have sent any edit
        self._back_token = f"{entry.token} back"

    @property
    def written(self) -> list[Edit]:
        return self.plan.edits[: self.entry.written]

    @property
    def unwritten(self) -> list[Edit]:
        return self.plan.edits[self.entry.written :]

    def to_an_end(self, work: Callable[[], None]) -> Saved:
        """Any error from here leaves the save unfinished, and says so."""
        try:
            work()
        except Conflict as conflict:
            raise Stuck(
                f"Save {self.entry.id} ({self.plan.summary}) is half done. {conflict} Look at the "
                "pages, and by hand either make the remaining change below or reverse what was "
                "saved. Then run `wikisync settle --close finished` or `--close taken-back`.",
                "".join(unified(x.base.title, x.base.text, x.text) for x in self.unwritten),
            ) from None
        except WikisyncError as error:
            causes = " ".join(dict.fromkeys(str(x) for x in (self.failure, error) if x))
            kind = UsageError if isinstance(error, UsageError) else OutsideError
            raise kind(self._unfinished(causes)) from None
        except KeyboardInterrupt:  # whoever pressed Ctrl-C must not think that nothing was saved
            raise OutsideError(self._unfinished("Interrupted.")) from None
        return Saved(self.entry, self._merged)

    def _unfinished(self, cause: str) -> str:
        return (
            f"{cause} Save {self.entry.id} is unfinished. The next command that may save, or "
            "`wikisync settle`, will finish it or take it back. To end it by hand, see "
            "`wikisync settle --help`."
        )

    def resume(self) -> None:
        self._is_resumed = True
        # Revisions come before histories, so that an edit which lands between is seen as ours.
        revisions = self.wiki.prepare(list(self.plan.read), [])
        if self.entry.state == "taking-back":
            undoings = map(_reversed, self.written)
            if all(self.wiki.landing(x.base, x.text, self._back_token) for x in undoings):
                return self.store.update(self.entry, "taken-back")
            return self._take_back_or_finish()
        for edit in self.unwritten:
            if not (landing := self.wiki.landing(edit.base, edit.text, self.entry.token)):
                break
            self._confirm(edit, landing)
        if not self.unwritten:
            return self._finish()
        if self.written and self._pages_have(map(_reversed, self.written)):
            return self.store.update(self.entry, "taken-back")  # someone has reverted it
        untouched = self.plan.read.keys() - {edit.base.title for edit in self.written}
        if any(revisions.get(title) != self.plan.read[title] for title in untouched):
            return self._give_up()
        # Even with nothing written: the first edit may still be on its way, and land later.
        return self.write_the_rest()

    def write_the_rest(self) -> None:
        for edit in self.unwritten:
            try:
                summary = self._summary(edit)
                landing = self.wiki.write(edit.base, edit.text, summary, was_sent=self._is_resumed)
            except Unconfirmed:
                raise
            except WikisyncError as error:
                self.failure = error
                return self._give_up()
            self._confirm(edit, landing)
        return self._finish()

    def _summary(self, edit: Edit) -> Summary:
        """The job lets another admin's wikisync know an enactment, or half of a save."""
        part, command = (self.entry.written + 1, len(self.plan.edits)), self.entry.command
        job = job_of(command) if command and (part[1] > 1 or command.startswith(ENACT)) else ""
        return Summary(self.plan.summary, self.entry.token, only_rule(edit), job, part)

    def _confirm(self, edit: Edit, landing: Landing) -> None:
        if landing.is_merged:
            self._merged.append((edit, landing))
        self.entry.written += 1
        if self.unwritten:
            with suppress(OutsideError):  # a full disk is no reason to stop between the pages
                self.store.update(self.entry, "writing")

    def _finish(self) -> None:
        self.failure = None
        self.store.update(self.entry, "saved", self.plan)

    def _give_up(self) -> None:
        if not self.written:
            self.store.update(self.entry, "not-saved")
        elif self._pages_have(self.unwritten) and not self._has_twin():
            self._finish()  # a person has made the rest of the change
        else:
            self._take_back_or_finish()

    def _has_twin(self) -> bool:
        """Another wikisync that made the rest of this change has made the first part too."""
        others = (self.wiki.has_other_save(x.base, self.entry.token) for x in self.unwritten)
        return self._pages_have(self.unwritten) and any(others)

    def _take_back_or_finish(self) -> None:
        self.store.update(self.entry, "taking-back")
        try:
            if all(self._take_back(x) for x in self.written if x.base.revision != NEW_PAGE):
                return self.store.update(self.entry, "taken-back")
            obstacle = "Others' edits overlap the first half."
        except Refusal as refusal:
            obstacle = f"The first half cannot be taken back. {refusal}"
        self.store.update(self.entry, "writing")
        if self._has_twin():
            first = quoted(edit.base.title for edit in self.written)
            raise Conflict(f"Another wikisync made the same change, so {first} may have it twice.")
        try:
            for edit in self.unwritten:
                if not (landing := self._merge_in(edit, self._summary(edit))):
                    raise Conflict(f"{obstacle} Others' edits overlap the second half.")
                self._confirm(edit, landing)
        except Refusal as refusal:
            raise Conflict(obstacle + f" {refusal}" * (str(refusal) not in obstacle)) from None
        return self._finish()

    def _take_back(self, edit: Edit) -> Landing | None:
        summary = Summary(TAKING_BACK + self.plan.summary, self._back_token, only_rule(edit))
        return self._merge_in(_reversed(edit), summary)

    def _current(self, edit: Edit) -> Page | None:
        return self.wiki.read([edit.base.title]).get(edit.base.title)

    def _pages_have(self, edits: Iterable[Edit]) -> bool:
        pages = ((self._current(edit), edit) for edit in edits)
        return all(page and includes(page.text, x.base.text, x.text) for page, x in pages)

    def _merge_in(self, edit: Edit, summary: Summary) -> Landing | None:
        """Make a change to the page as it now is. None if that would lose someone's edit."""
        for _ in range(_MERGE_ATTEMPTS):
            page = self._current(edit)
            if page is None:
                return None
            text, overlaps = merge(edit.base.text, edit.text, page.text)
            if overlaps:
                return None
            if text == page.text:
                return Landing(is_merged=text != edit.text)
            with suppress(Conflict):
                sent = self.wiki.write(page, text, summary, was_sent=False)
                return Landing(sent.is_merged or text != edit.text, sent.parent)
        raise OutsideError(f"“{edit.base.title}” keeps changing.")
