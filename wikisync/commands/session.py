"""A game to work on, and the one loop of recover, plan and save."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from wikisync.commands.merged import account_of
from wikisync.commands.planning import NO_OPTIONS, Options, Planner
from wikisync.config import Config, find_config, load_config
from wikisync.errors import Conflict, Doubt, OutsideError, UsageError, WikisyncError
from wikisync.plan.merge import includes
from wikisync.plan.model import Plan, Pulled
from wikisync.wiki import saving
from wikisync.wiki.folder import file_name
from wikisync.wiki.notices import Notices
from wikisync.wiki.store import Entry
from wikisync.wiki.working_copy import WorkingCopy

__all__ = ["NO_OPTIONS", "Options", "Outcome", "Session", "connect"]

PLANNING_ATTEMPTS = 3
SYNC = "sync the folder"  # how the intent of such a plan begins
_SETTLED = {
    "saved": "was interrupted, and is now finished",
    "not-saved": "was interrupted before it changed any page",
    "taken-back": "was interrupted and could not be finished, so it was taken back",
}


class Outcome(Struct):
    status: Literal["saved", "previewed", "unchanged", "needs-human"]
    plan: Plan
    save_id: int = 0


def _post_messages(entry: Entry) -> list[str]:
    return [f"Its post:\n{post}" for post in entry.posts]


def _overruled(plan: Plan, pulled: Pulled, bases: dict[str, str]) -> list[str]:
    """The files that hold edits which the plan does not."""
    saved = {file_name(edit.base.title): edit.text for edit in plan.edits}
    return [
        name
        for name, text in (pulled.files.items() if pulled.is_overruled else ())
        if not (name in saved and includes(saved[name], bases.get(name, ""), text))
    ]


class Session(Planner):
    def __init__(self, config: Config, *, is_rehearsal: bool = False) -> None:
        super().__init__(config)
        self.messages: list[str] = []  # what happened beside the plan: recoveries and warnings
        self.last_settled: Entry | None = None
        addresses = [config.notify] if isinstance(config.notify, str) else config.notify
        self._notices = Notices([] if is_rehearsal else addresses, self.store, self._say)

    def own_files(self) -> list[Path]:
        """Those that it may read, which no output is to replace."""
        settings = self.config.wiki
        pages = Path(settings.folder).glob("*.wiki") if settings.folder else ()
        return [self.store.path, Path(settings.password_file), *pages]

    def _say(self, message: str) -> None:
        self.messages.append(message)

    def settle(self) -> Entry | None:
        """Finish or take back an interrupted save, if there is one."""
        if not (self.store.unfinished() or self._given_up() or self.store.outbox()):
            return None
        with self.store.lock():
            entry = self._settle()
            self._notices.retry()
            return entry

    def _settle(self, *, plans_next: bool = False) -> Entry | None:
        entry = self.last_settled = self.store.unfinished()
        if entry:
            self.announce(saving.settle(entry, self.wiki, self.store), _SETTLED[entry.state])
        elif self._given_up():
            pages = self._read_all()
            if not self._landed_late():
                self._read_ahead = pages if plans_next else None
            while late := self._landed_late():
                entry = self.last_settled = self._settle_late(*late)
        return entry

    def _settle_late(self, entry: Entry, page: str) -> Entry:
        saving.reopen(entry, page, self.wiki, self.store)
        if entry.is_unfinished:
            saved = saving.settle(entry, self.wiki, self.store)
            end = "is now finished" if entry.state == "saved" else "is now taken back whole"
            self.announce(saved, f"was given up, but its edit then reached “{page}”. It {end}")
        return entry

    def announce(self, saved: saving.Saved, ending: str) -> None:
        """Say how an earlier command's save has ended, and send what that command could not."""
        entry = saved.entry
        self._say(f"Save {entry.id} ({entry.summary}) {ending}.")
        if entry.state == "saved":
            self.messages += _post_messages(entry)
            self._after_saving(saved)

    def save(self, plan: Plan) -> Outcome:
        """Save exactly this plan, or raise Conflict if the game has moved on."""
        with self.store.lock():
            settled = self._settle()
            if settled and settled.state == "saved" and self.store.plan(settled) == plan:
                return self._told(plan, settled)  # a second try, after a failure
            return self._save(plan)

    def check_own(self, plan: Plan) -> None:
        if plan.wiki != self.wiki.name:
            raise UsageError(
                f"This plan was made for {plan.wiki}, not for {self.wiki.name}. "
                "Give the --config or --pages that it was made with."
            )

    def _save(self, plan: Plan) -> Outcome:
        if plan.needs_human:
            raise Doubt(
                "This plan has an open question or a validation error, so it cannot be saved."
            )
        self.check_own(plan)
        self._tell_of(plan)
        # An undo with nothing left to change is still logged, so that the next goes further back.
        if not (plan.changes_anything or plan.undoes):
            self._refresh(plan)
            return Outcome("unchanged", plan)
        saved = saving.save(plan, self.wiki, self.store)
        self._after_saving(saved)
        return self._told(plan, saved.entry)

    def _told(self, plan: Plan, entry: Entry) -> Outcome:
        with suppress(OutsideError):  # at worst, the same command is asked about next time
            self.store.mark_told(entry)
        return Outcome("saved", plan, entry.id)

    def _tell_of(self, plan: Plan) -> None:
        if plan.watch and plan.watch.revisions != self.store.watched():
            self._notices.alerts(plan.watch)

    def _refresh(self, plan: Plan) -> None:
        """The files of a sync take in the wiki's edits, and any typed since it was planned."""
        if plan.pulled:
            copy = WorkingCopy(Path(plan.pulled.folder), self.wiki.name)
            try:
                overruled = _overruled(plan, plan.pulled, copy.bases() or {})
                if copy.mark_sent(plan.pulled.files):
                    for name in overruled:
                        self._say(f"Your own version is kept as {copy.set_aside(name)}")
                    copy.update(self.by_file_name(self.read()))
            except WikisyncError as error:
                self._say(f"The files in {copy.folder} were not brought up to date. {error}")

    def _after_saving(self, saved: saving.Saved) -> None:
        self._notices.posts(saved.entry)
        if saved.entry.intent.startswith(SYNC):
            self._refresh(self.store.plan(saved.entry))
        if saved.merged:
            account = list(account_of(self, saved))
            self.messages += account
            self._notices.send(f"Check the save “{saved.entry.summary}”", ["\n".join(account)])

    def run(self, make: Callable[[], Plan], *, replan: bool = True) -> Outcome:
        """Plan and save with nobody watching, planning again if someone else edits first."""
        with self.store.lock():
            try:
                return self._run(make, PLANNING_ATTEMPTS if replan else 1)
            except saving.Stuck as stuck:
                self._notices.stall(str(stuck))
                raise
            finally:
                self._read_ahead = None
                with suppress(OutsideError):
                    self._notices.retry()

    def _run(self, make: Callable[[], Plan], attempts: int) -> Outcome:
        settled = self._settle(plans_next=True)
        self._last_intent = ""
        for attempts_left in reversed(range(attempts)):
            try:
                plan = make()
            except (UsageError, Conflict):  # such as an answer to a question that has now gone
                if repeat := self.repeats(settled, Plan("", self._last_intent)):
                    return repeat
                raise
            if repeat := self.repeats(settled, plan):
                return repeat
            if plan.intent == "tick":
                self._notices.questions(plan)
            if plan.needs_human:
                self._tell_of(plan)
                break
            try:
                return self._save(plan)
            except saving.Stale as stale:
                if not attempts_left:
                    raise
                self.messages += plan.watch.alerts if plan.watch else []
                self._say(f"{stale.cause} Planning again.")
                settled = self._settle(plans_next=True)  # the rival may be an edit of our own
        return Outcome("needs-human", plan)

    def repeats(self, settled: Entry | None, plan: Plan) -> Outcome | None:
        """Running a command again after a crash finishes its save, and must not repeat it."""
        if settled and settled.state == "saved" and settled.carries_out(plan.intent):
            shown_with_the_plan = _post_messages(settled)
            self.messages[:] = [x for x in self.messages if x not in shown_with_the_plan]
            return self._told(self.store.plan(settled), settled)
        return None


def connect(
    config: str | Path | None = None,
    *,
    pages: str | Path | None = None,
    state_dir: str | Path | None = None,
) -> Session:
    """The game that a config file names, or the one in a folder of pages."""
    path = find_config(Path(config) if config else None)
    settings = load_config(path) if path else Config()
    live = settings.wiki.api or (settings.wiki.folder and Path(settings.wiki.folder).resolve())
    is_rehearsal = bool(pages and live and live != Path(pages).resolve())
    if pages:
        settings.wiki.api, settings.wiki.folder = "", str(pages)
    if state_dir:
        settings.state_dir = str(state_dir)
    if not (settings.wiki.api or settings.wiki.folder):
        cause = (
            f"{path} has neither `wiki.api` nor `wiki.folder`"
            if path
            else "There is no config.yaml here"
        )
        raise UsageError(
            f"{cause}. Go to your game's folder, give --config or --pages, or start a game with "
            "`wikisync init`."
        )
    return Session(settings, is_rehearsal=is_rehearsal)
