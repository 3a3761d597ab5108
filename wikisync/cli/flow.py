"""From a plan to an exit code: show it, take answers, and save it if that is wanted."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from wikisync.cli import render
from wikisync.cli.asking import Asker
from wikisync.cli.editor import Editor, resumed
from wikisync.cli.json_output import print_json
from wikisync.cli.options import Planning, Where, time_of
from wikisync.cli.terminal import Terminal, discard, spinner
from wikisync.commands.session import Options, Outcome, Session
from wikisync.config import find_config
from wikisync.errors import Doubt, UsageError, WikisyncError
from wikisync.plan.draft import HAND, MENDING
from wikisync.plan.files import dump_plan
from wikisync.plan.model import HandEdit, Handwork, Overlapping, Plan, Question
from wikisync.textfiles import write_file

Planner = Callable[[Session, Options], Plan]


def _pairs(
    texts: list[str] | None, usage: str, *, from_right: bool = False
) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for text in texts or ():
        name, _, value = text.rpartition("=") if from_right else text.partition("=")
        if not (name.strip() and value.strip()):
            raise UsageError(f"“{text}” should look like {usage}.")
        pairs.setdefault(name.strip(), []).append(value.strip())
    return pairs


def _options(how: Planning) -> Options:
    usage = '--fact "TITLE=enacted" or --fact "TITLE=failed"'
    facts = {
        title: {x.lower() for x in ends}
        for title, ends in _pairs(how.fact, usage, from_right=True).items()
    }
    if any(ends not in ({"enacted"}, {"failed"}) for ends in facts.values()):
        raise UsageError(f"Give each proposal one outcome: {usage}.")
    return Options(
        facts={title: "enacted" in ends for title, ends in facts.items()},
        answers=_pairs(how.answer, '--as "2=yes"'),
        skip=how.skip or (),
        rolls=_pairs(how.roll, '--roll "DICE100=42"'),
        seed=how.seed,
        force=how.force,
        hand=resumed(how.resume) if how.resume else {},
        now=time_of(how.now),
    )


class Flow:
    def __init__(self, where: Where, how: Planning, make: Planner, *, quiet: bool = False) -> None:
        self.where, self.how, self.make, self.quiet = where, how, make, quiet
        self.options = _options(how)
        self.session = where.connect()
        how.spare(*self.session.own_files(), find_config(where.config) or "", how.resume or "")
        self.out = Terminal(sys.stdout)
        self.asker = Asker(self.out)
        self.editor = Editor(self.session.config.state_folder() / "typed", is_quiet=where.json)
        self.can_ask = sys.stdin.isatty() and sys.stdout.isatty() and not where.json
        self.only_previews = bool(how.dry_run or how.out or how.html)
        self.is_unattended = where.yes and not self.only_previews
        self.if_lost: Sequence[str] = ()  # what to add to any failure
        self._shown: Plan | None = None
        self._is_to_be_mended = how.edit and MENDING not in self.options.hand

    def run(self, *, replan: bool = True, by_hand: bool = False) -> int:
        """`by_hand` is for a command that needs the editor even with no answer that asks for it."""
        answers = [x.lower() for given in self.options.answers.values() for x in given]
        try:
            if not self.is_unattended:
                outcome = self._attended()
            elif by_hand or self.how.edit or HAND in answers:
                # Before the lock is taken, as an editor can stay open for hours.
                plan = self._edited(self._asking_plan())
                outcome = _unsaved(plan) if plan.handwork else self._unattended(replan)
            else:
                outcome = self._unattended(replan)
        except _NothingTyped:
            outcome = Outcome("unchanged", Plan("", notes=[_NOTHING_TYPED]))
        except WikisyncError as error:
            error.messages = (
                self.session.messages + self.editor.whereabouts(self.options) + list(self.if_lost)
            )
            raise
        except KeyboardInterrupt:
            print("", *self.editor.whereabouts(self.options), sep="\n", end="", file=sys.stderr)
            raise
        if outcome.status in ("saved", "unchanged") and outcome.plan.steps:
            self.editor.discard()
        self.session.messages += self.editor.whereabouts(self.options)
        if self.how.html:
            from wikisync.web.export import standalone_page

            write_file(self.how.html, standalone_page(outcome.plan, self.options).encode())
        wants_yes = outcome.status == "previewed" and not (self.only_previews or self.can_ask)
        with _if_output_fails(outcome):
            if self.where.json:
                messages, save = self.session.messages + [_NEEDS_YES] * wants_yes, outcome.save_id
                print_json(outcome.status, outcome.plan, messages=messages, save=save or None)
            else:
                self._conclude(outcome, wants_yes)
        return (
            Doubt.exit_code if outcome.status == "needs-human" else UsageError.exit_code * wants_yes
        )

    def answered(self) -> Plan:
        """The plan, once whoever is at the terminal has answered all that they will."""
        plan = self._edited(self._asking_plan())
        while self.can_ask and plan.questions:
            self.show(plan, has_menu=True)
            if not isinstance(reply := self._take_answer(plan.questions[0]), tuple):
                break
            plan = self._plan_with(*reply) or plan
        return plan

    def _plan(self) -> Plan:
        plan = self.make(self.session, self.options)
        self.options = self.options.tied_to(plan)
        return plan

    def _asking_plan(self) -> Plan:
        """Where someone can answer it, an overlap is a question like any other."""
        try:
            with spinner() as self.session.progress:
                return self._plan()
        except Overlapping as overlap:
            if not self.can_ask or self.is_unattended:
                raise
            return overlap.plan

    def _edited(self, plan: Plan) -> Plan:
        """The plan once the editor has been opened for each step that waits for it."""
        while plan.handwork or (self._is_to_be_mended and not plan.questions):
            before = self.options
            if not plan.handwork:
                self._is_to_be_mended = False
                self.options = self.options.overruling(MENDING, HAND)
            elif (edits := self._typed(plan, plan.handwork)) is not None:
                self.options = self.options.by_hand(plan.handwork.step, edits)
            elif self.can_ask and not self.is_unattended:
                self.options = self.options.without(plan.handwork.step, HAND)
            if self.options == before:
                break
            plan = self._asking_plan()
        return plan

    def _typed(self, plan: Plan, work: Handwork) -> list[HandEdit] | None:
        is_edit = plan.intent.startswith("edit ") and work.step not in self.options.hand
        has_words = not (plan.intent.startswith("edit ") or work.step == MENDING)
        edits = self.editor.edit(work, plan.brief(work.step) if has_words else work.overlaps)
        is_asked_next = self.can_ask and not (self.is_unattended or self.editor.was_emptied)
        if edits is None and (is_edit or not (has_words or is_asked_next)):
            raise _NothingTyped
        return edits

    def _unattended(self, replan: bool) -> Outcome:
        with spinner():
            return self.session.run(self._plan, replan=replan)

    def _attended(self) -> Outcome:
        may_save = self.can_ask and not self.only_previews
        with spinner():
            settled = self.session.settle() if may_save else None
        plan = self._asking_plan()
        if repeat := self.session.repeats(settled, plan):
            return repeat
        plan = self._edited(plan)
        while self.can_ask and (plan.questions or (may_save and plan.changes_anything)):
            self.show(plan, has_menu=True)
            if plan.questions:
                reply = self._take_answer(plan.questions[0])
            elif plan.needs_human:
                reply = self.asker.mends()
            else:
                reply = self.asker.saves_or_overrules(plan)
            if reply is True:
                with spinner():
                    return self.session.save(plan)
            if reply is False:
                break
            plan = self._plan_with(*reply) or plan
        if self.how.out and not self.how.dry_run:
            text = dump_plan(plan)
            if not plan.needs_human:
                write_file(self.how.out, text.encode())
        if overlap := next((question for question in plan.questions if question.diff), None):
            raise Overlapping(plan, overlap)
        if may_save and plan.pulled and not (plan.changes_anything or plan.needs_human):
            return self.session.save(plan)  # which only brings the files up to date
        return _unsaved(plan)

    def _take_answer(self, question: Question) -> bool | tuple[str, str]:
        answer = self.asker.answer(question)
        return (question.step, question.tied(answer)) if answer else False

    def _plan_with(self, step: str, answer: str) -> Plan | None:
        """An answer that cannot be used is forgotten, and those before it are kept."""
        before, self.options = self.options, self.options.overruling(step, answer)
        try:
            return self._edited(self._asking_plan())
        except (UsageError, Doubt) as error:
            self.options = before
            self.out.verbatim(str(error), "red")
            return None

    def show(self, plan: Plan, *, has_menu: bool = False) -> None:
        while self.session.messages:
            self.out.verbatim(self.session.messages.pop(0), "yellow")
        if plan is not self._shown:
            render.plan(self.out, plan, has_menu=has_menu)
        elif not has_menu:  # the menu was left unanswered
            for each in plan.questions:
                self.out.heading(f"To answer step {each.step} on the command line")
                render.flags(self.out, plan, each)
        self._shown = plan

    def _conclude(self, outcome: Outcome, wants_yes: bool) -> None:
        plan, how = outcome.plan, self.how
        self.show(plan)
        if outcome.status == "unchanged" and self.quiet:
            return
        if outcome.status == "saved":
            last = f"Saved. `wikisync undo {outcome.save_id}` takes it back."
        elif plan.is_refused:
            last = "Nothing was saved."
        elif outcome.status == "needs-human":
            remedy = (
                "Answer the questions above."
                if plan.questions
                else "Mend the errors above, or use --force."
            )
            last = f"Nothing was saved. {remedy}"
        elif outcome.status == "unchanged":
            last = "Nothing to change."
        elif how.out and not how.dry_run:
            last = f"Nothing was saved. `wikisync apply {how.out}` saves this plan."
        else:
            last = _NEEDS_YES if wants_yes else "This is a preview: nothing was saved."
        if plan.pulled and outcome.status == "needs-human":
            last += f" Your edits are still in {plan.pulled.folder}."
        if plan.steps:
            self.out.verbatim()
        self.out.verbatim(last + f" The preview is in {how.html}." * bool(how.html), "bold")


_NEEDS_YES = "Nothing was saved. Add --yes to save without a terminal, or --dry-run to preview."
_NOTHING_TYPED = "The editor's text was left unchanged or empty, so nothing was saved."


class _NothingTyped(Exception):
    pass


@contextmanager
def _if_output_fails(outcome: Outcome) -> Iterator[None]:
    """A save has succeeded even so, and a failure would invite a second."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if outcome.status != "saved":
            raise
        discard(sys.stdout)
        with suppress(OSError):
            Terminal(sys.stderr).verbatim(
                f"wikisync: Saved, but the output could not be written ({error.strerror}). "
                f"Do not run this again: `wikisync log {outcome.save_id}` shows it."
            )


def _unsaved(plan: Plan) -> Outcome:
    if plan.needs_human:
        return Outcome("needs-human", plan)
    return Outcome("previewed" if plan.changes_anything else "unchanged", plan)
