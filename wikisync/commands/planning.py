"""A game's pages and record, and the way from them to a validated plan. Nothing here saves."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from wikisync.amend.enactment import fact_key
from wikisync.commands import rounds
from wikisync.commands.repeats import ask_if_done
from wikisync.config import Config
from wikisync.dynasties import load as load_dynasty
from wikisync.errors import UsageError
from wikisync.game.dynasty import Dynasty
from wikisync.game.play import Play
from wikisync.game.rolls import Rolls, check_given
from wikisync.game.validation import Comparison
from wikisync.gamestate.roles import tracker_title
from wikisync.gamestate.rulebook import Rulebook
from wikisync.gamestate.state import Gamestate
from wikisync.gamestate.values import either
from wikisync.plan.by_hand import MINE, THEIRS, stands_in
from wikisync.plan.draft import HAND, MENDING, SKIP, Draft, Pages
from wikisync.plan.model import HandEdit, Overlapping, Page, Plan, Question, Record
from wikisync.plan.savable import check_savable
from wikisync.wiki.base import Wiki
from wikisync.wiki.folder import Folder, file_name
from wikisync.wiki.store import Entry, Store
from wikisync.wiki.summaries import SignedEdit

if TYPE_CHECKING:
    from wikisync.wiki.archive import Archive


class Options(Struct, frozen=True, kw_only=True):
    """What a person supplies that the pages cannot."""

    facts: Mapping[str, bool] = {}  # whether each other proposal was enacted
    answers: Mapping[str, Sequence[str]] = {}  # by step number
    skip: Sequence[str] = ()
    rolls: Mapping[str, Sequence[str]] = {}
    seed: int | None = None
    force: bool = False
    strict: bool = False  # each guess about a proposal's prose is a question
    now: datetime | None = None  # by which duties are due and recorded; UTC unless it says
    hand: Mapping[str, Sequence[HandEdit]] = {}  # by step number, or "end" to mend the result

    def answering(self, question: Question, answer: str) -> "Options":
        return self.overruling(question.step, question.tied(answer))

    def overruling(self, step: str, answer: str) -> "Options":
        """With one more answer to any step, asked about or not. The latest wins."""
        others = {number: given for number, given in self.answers.items() if number != step}
        kept = [each for each in self.answers.get(step, ()) if each != answer]
        skip = [each for each in self.skip if each != step]
        is_about_hand = answer.lower().partition(":")[0] in (HAND, MINE, THEIRS)
        hand = {number: x for number, x in self.hand.items() if number != step or is_about_hand}
        return replace(self, answers={**others, step: [*kept, answer]}, skip=skip, hand=hand)

    def without(self, step: str, answer: str) -> "Options":
        kept = [each for each in self.answers.get(step, ()) if each.lower() != answer]
        answers = {**self.answers, step: kept}
        return replace(self, answers={number: given for number, given in answers.items() if given})

    def by_hand(self, step: str, edits: Sequence[HandEdit]) -> "Options":
        """With these edits in place of the step, and of any answer to it."""
        answers = {number: given for number, given in self.answers.items() if number != step}
        skip = [each for each in self.skip if each != step]
        return replace(self, answers=answers, skip=skip, hand={**self.hand, step: edits})

    def tied_to(self, plan: Plan) -> "Options":
        """So that planning again, on a page that has changed, cannot pick another place."""
        answers = dict(self.answers)
        for step in plan.steps:
            for tied in step.chosen:
                word = tied.partition(":")[0]
                given = answers.get(step.number, ())
                answers[step.number] = [tied if x.lower() == word else x for x in given]
        return replace(self, answers=answers)


NO_OPTIONS = Options()
_RECENT_DAYS = 90  # for which MediaWiki lists recent changes


def _name_in_store(config: Config) -> str:
    """The same however the config spells it, so that a move to https loses no commitment."""
    if config.wiki.api:
        address = urlsplit(config.wiki.api)
        where = address.netloc.lower() + address.path
    else:
        # Relative to the state, so that the two can move together.
        where = os.path.relpath(Path(config.wiki.folder).resolve(), config.state_folder().resolve())
    return f"{where} {config.pages.ruleset.replace('_', ' ')}"


class Planner:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.store = Store(config.state_folder(), _name_in_store(config))
        self.progress: Callable[[int, int], None] = lambda done, total: None  # through a history
        self._named_tracker = ""
        self._recent: list[SignedEdit] = []  # as when the pages were last read
        self._read_ahead: dict[str, Page] | None = None
        self._last_intent = ""  # known even if planning failed

    @cached_property
    def dynasty(self) -> Dynasty[Play]:
        return load_dynasty()

    def _load_game(self) -> None:
        """It takes about as long as the wiki takes to answer, so the two go on together."""
        load_dynasty()
        import_module("wikisync.game.step_sentences")  # and with it the grammar

    @cached_property
    def wiki(self) -> Wiki:
        settings = self.config.wiki
        if settings.folder:
            return Folder(Path(settings.folder))
        from wikisync.wiki.mediawiki import MediaWiki

        wiki = MediaWiki(settings.api, settings.username, self.config.password)
        wiki.account.api.meanwhile = self._load_game
        return wiki

    def archive(self) -> "Archive":
        from wikisync.wiki.archive import Archive
        from wikisync.wiki.mediawiki import MediaWiki
        from wikisync.wiki.revision_cache import RevisionCache

        if not isinstance(self.wiki, MediaWiki):
            raise UsageError(
                "A folder of pages has no history. Use a config with the wiki's `wiki.api`, "
                "and leave out --pages."
            )
        cache = RevisionCache(self.config.state_folder(), self.wiki.name)
        return Archive(self.wiki.account, cache, self.progress)

    def titles(self) -> dict[str, str]:
        """With `auto`, the tracker's is as it was when the pages were last read."""
        titles = self.config.pages.by_key()
        return titles | {"tracker": self._named_tracker} if self.config.pages.is_auto else titles

    def _likely_tracker(self) -> str:
        """From the last save, so that one request is enough until the dynasty changes."""
        saves = self.store.entries("state = 'saved'")[:1]
        return next(iter(list(self.store.plan(saves[0]).read)[1:] if saves else []), "")

    def _survey(self, titles: Iterable[str]) -> dict[str, Page]:
        pages, self._recent = self.wiki.survey(list(dict.fromkeys(filter(None, titles))))
        return pages

    def _read_all(self) -> dict[str, Page]:
        if not self.config.pages.is_auto:
            return self._survey(self.titles().values())
        guess = self._named_tracker = self._named_tracker or self._likely_tracker()
        found = self._survey(self.titles().values())
        if ruleset := found.get(self.config.pages.ruleset):
            self._named_tracker = tracker_title(Rulebook(Draft({"ruleset": ruleset})))
        is_another = self._named_tracker not in ("", guess)
        return found | (self.wiki.read([self._named_tracker]) if is_another else {})

    def read(self) -> Pages:
        found, self._read_ahead = self._read_ahead or self._read_all(), None
        titles = self.titles()
        found = {title: found[title] for title in titles.values() if title in found}
        pages = {name: found.get(x) or self._missing(x) for name, x in titles.items()}
        ruleset = Draft(pages).page("ruleset")
        if twice := [x for x, times in Counter(found.values()).items() if times > 1]:
            raise UsageError(
                f"Two titles under `pages:` lead to “{twice[0].title}”. Name two different pages."
            )
        if not ruleset.text.strip():
            raise UsageError(
                f"The page “{ruleset.title}” is empty. Restore it, or name another in the config."
            )
        return pages

    def _missing(self, title: str) -> str:
        if not title:
            return (
                "No rule names the tracking page. Give its title as `pages.tracker` in the config."
            )
        is_tracker = title == self.titles()["tracker"]
        return self.wiki.missing(title) + " `wikisync tracker sync` creates it." * is_tracker

    def by_file_name(self, pages: Pages) -> dict[str, Page]:
        titles = self.titles()
        return {file_name(titles[name]): x for name, x in pages.items() if isinstance(x, Page)}

    def play(self, pages: Pages, record: Record, options: Options = NO_OPTIONS) -> Play:
        answers = {number: list(texts) for number, texts in options.answers.items()}
        for number in options.skip:
            answers.setdefault(number, []).append(SKIP)
        is_strict = options.strict or self.config.strict
        draft = Draft(pages, answers, is_strict=is_strict, hand=options.hand)
        state = Gamestate(
            draft, self.dynasty.value_types, self.config.readings, self.config.columns
        )
        draft.use_record(record.in_round(state.round()))
        if record.serial and record.round != state.round():
            self._recall(draft, state.round())
        logged = self.store.entries("state = 'saved' AND proposal != ''")
        facts = {fact_key(entry.proposal): True for entry in logged} | dict(options.facts)
        rolls = Rolls(cache(self.store.roll_key), options.rolls, options.seed)
        now = (
            options.now.replace(tzinfo=options.now.tzinfo or UTC).timestamp()
            if options.now
            else time.time()
        )
        return Play(state, self.dynasty, rolls, facts, int(now))

    def _recall(self, draft: Draft, number: str) -> None:
        draft.record |= rounds.recalled(number, self.store.earlier_records())

    def plan(
        self,
        act: Callable[[Play], str],
        options: Options,
        intent: str = "",
        pages: Pages | None = None,
        proposal: str = "",
    ) -> Plan:
        """Read the pages once, let `act` work on a draft and name what it did, and validate."""
        self._last_intent = intent
        pages, before = pages or self.read(), self.store.record()
        play = self.play(pages, before, options)
        draft = play.draft
        start = play.round, deepcopy(draft.record)
        _extra_step(draft, "0", "Mend the pages first")
        summary = act(play)
        _extra_step(draft, MENDING, "Mend the result")
        ask_if_done(draft, self.store, self._recent, intent, proposal)
        if play.roll_over():  # by hand, since an action or a proposal has seen to its own
            self._recall(draft, play.round)
        self.dynasty.after_plan(play)
        check_given(play.effects.rolls, play.state, self.dynasty.roll_results)
        plan = Plan(
            summary,
            intent,
            self.wiki.name,
            {
                page.title: page.revision
                for page in draft.existing()
                if draft.role(page.title) != "other" or page.title in draft.others
            },
            draft.edits(),
            draft.steps,
            draft.questions,
            rolls=draft.rolls,
            posts=[] if draft.questions else draft.posts,
            notes=draft.notes,
            record_before=before,
            record_after=before
            if (play.round, draft.record) == start
            else Record(play.round, draft.record),
            proposal=proposal,
            handwork=draft.handwork,
        )
        for edit in plan.edits:
            check_savable(edit)
        if plan.edits and not plan.questions:
            self._validate(plan, play, pages, force=options.force)
        if not plan.questions:
            self._warn_of_commitments(plan, pages)
            _check_answers_used(draft)
        plan.summary = _with_what_was_by_hand(plan)
        self.note_unfinished(plan)
        if overlap := next((question for question in plan.questions if question.diff), None):
            raise Overlapping(plan, overlap)
        return plan

    def _validate(self, plan: Plan, play: Play, pages: Pages, *, force: bool) -> None:
        """Only what the plan brings in is held against it."""
        comparison = Comparison(self.play(pages, Record()), play)
        plan.findings = comparison.news
        if standing := comparison.standing_errors:
            errors = f"{len(standing)} error{'s' * (len(standing) > 1)}"
            plan.notes.append(f"The pages already had {errors}: see `wikisync validate`.")
        if left := comparison.left_on_tracker:
            plan.notes.append(
                f"No rule now declares {either(left)}. What the tracker shows of that is free "
                "text, which `wikisync edit` can remove."
            )
        if force and plan.errors:
            plan.forced = True
            plan.summary = f"Forced in spite of validation errors: {plan.summary}"

    def _warn_of_commitments(self, plan: Plan, pages: Pages) -> None:
        before = plan.record_before
        if before.secrets() and plan.record_after.round != before.round:
            play = self.play(pages, Record())
            play.draft.use_record(before.entries)
            if players := self.dynasty.unresolved(play):
                plan.findings.append(rounds.left_unresolved(before.round, players))

    def _given_up(self) -> list[Entry]:
        entries = self.store.entries("state IN ('not-saved', 'taken-back')")
        return [entry for entry in entries if entry.is_within(_RECENT_DAYS)]

    def _landed_late(self) -> tuple[Entry, str] | None:
        """A save that was given up, and the page that its edit has reached even so."""
        for entry in self._given_up() if self._recent else ():
            reached = {edit.page for edit in self._recent if edit.summary.token == entry.token}
            for edit in self.store.plan(entry).edits[entry.written :] if reached else ():
                if edit.base.title in reached:
                    return entry, edit.base.title
        return None

    def note_unfinished(self, plan: Plan) -> None:
        if late := self._landed_late():
            plan.notes.append(
                f"Save {late[0].id} ({late[0].summary}) was given up, but its edit has since "
                f"reached “{late[1]}”. `wikisync settle`, or any command that saves, will finish "
                "it or take it back."
            )
        if entry := self.store.unfinished():
            plan.notes.append(
                f"Save {entry.id} ({entry.summary}) is unfinished, so the pages may be half "
                "changed. `wikisync settle`, or any command that saves, will finish it or take it "
                "back."
            )


def _extra_step(draft: Draft, number: str, sentence: str) -> None:
    """A step of the person's own, before or after the command's."""
    if draft.is_by_hand(number):
        with draft.step(number, sentence):
            stands_in(draft)


def _with_what_was_by_hand(plan: Plan) -> str:
    endings = []
    by_hand = [step.number for step in plan.steps if step.by_hand]
    numbers = [number for number in by_hand if number != MENDING]
    if numbers and "by hand" not in plan.summary:
        endings.append(f"Step{'s' * (len(numbers) > 1)} {', '.join(numbers)} done by hand")
    if MENDING in by_hand:
        endings.append("Mended by hand")
    if skipped := [f"“{step.sentence[:80]}”" for step in plan.steps if step.outcome == "skipped"]:
        endings.append(f"To do by hand: {'; '.join(skipped)}")
    return ". ".join([plan.summary[:200], *endings]) if endings else plan.summary


def _check_answers_used(draft: Draft) -> None:
    done = {step.number for step in draft.steps if step.by_hand}
    for number, answer in [*draft.unused_answers(), *((x, HAND) for x in draft.hand.keys() - done)]:
        step = next((step for step in draft.steps if step.number == number), None)
        if step is None:
            raise UsageError(
                f"There is no step {number} to answer or skip. Preview to see the numbers."
            )
        if step.outcome != "not-applicable":
            raise UsageError(
                f"Step {number} has no question that “{answer}” answers, "
                "and it is no rewording that wikisync can read."
            )
