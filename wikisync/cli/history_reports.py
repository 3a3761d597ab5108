"""What `changes`, `blame` and `verify` find, laid out for a terminal or as JSON."""

import sys

from msgspec import to_builtins
from msgspec.structs import asdict

from wikisync.cli import render
from wikisync.cli.flow import Flow
from wikisync.cli.json_output import print_json
from wikisync.cli.options import Planning, Where, proposal_in
from wikisync.cli.terminal import Terminal, spinner
from wikisync.commands import blaming, verifying
from wikisync.commands.changes import Change
from wikisync.commands.changes import changes as read_changes
from wikisync.commands.session import Options, Session
from wikisync.config import find_config
from wikisync.errors import Doubt
from wikisync.history.comparison import Difference
from wikisync.plan.files import dump_plan
from wikisync.plan.model import Plan, readable_time
from wikisync.plan.rule_diff import word_diff
from wikisync.textfiles import write_file

_KINDS = {
    "missing": ("red", "missing from the wiki"),
    "extra": ("red", "on the wiki, but not called for"),
    "different": ("red", "different (the proposal's words, then the wiki's)"),
    "typo": ("cyan", "a typo was mended"),
    "markup": ("cyan", "only the markup or the order differs"),
}


def _show_change(out: Terminal, change: Change) -> None:
    when = readable_time(change.time)
    out.line(
        ("bold", f"{change.user} edited {change.page}"),
        ("dim", f", {when}, revision {change.revision}"),
    )
    if change.summary:
        out.line(("dim", change.summary), lead="  ")
    render.rules(out, change.rules)
    for cell in change.cells:
        out.line(("yellow", cell), lead="  ")
    for note in change.notes:
        out.line(("cyan", note), lead="  ")
    render.findings(out, change.findings)
    out.verbatim()


def changes(where: Where, since: str, *, player: str, page: str, rule: str) -> None:
    session = where.connect()
    with spinner() as session.progress:
        report = read_changes(session, since, player=player, page=page, rule=rule)
    if where.json:
        listed = [
            asdict(x) | {"diff": x.diff, "rules": [rule.title for rule in x.rules]}
            for x in report.changes
        ]
        return print_json("unchanged", changes=to_builtins(listed), notes=report.notes)
    out = Terminal(sys.stdout)
    for change in report.changes:
        _show_change(out, change)
    if not (report.changes or report.notes):
        out.line(f"No edit since {since}. For more, give --since with an age such as 2w.")
    return render.notes(out, report.notes)


def blame(where: Where, rule: str) -> None:
    session = where.connect()
    with spinner() as session.progress:
        report = blaming.blame(session, rule)
    if where.json:
        return print_json("unchanged", **to_builtins(report))
    out, last = Terminal(sys.stdout), None
    out.line(("bold", report.rule), " has no text." * (not report.sentences))
    for each in report.sentences:
        if last != (last := (each.rule, each.revision, each.restored)):
            out.verbatim()
            facts = [readable_time(each.time), f"revision {each.revision}"]
            facts += [f"restored in {each.restored}"] if each.restored else []
            facts += [f"in {each.rule}"] if each.rule not in ("", report.rule) else []
            summary = f": {each.summary}" if each.summary else ""
            out.line(("cyan", each.user), ("dim", f", {', '.join(facts)}{summary}"), lead="  ")
        out.line(each.text, lead="    " if each.is_certain else "  ? ")
    return render.notes(out, report.notes)


def _show_difference(out: Terminal, each: Difference) -> None:
    style, meaning = _KINDS[each.kind]
    out.verbatim()
    out.line(("bold", f"{each.page}, {each.place}: "), (style, meaning))
    if each.expected and each.saved:
        render.diff_line(out, word_diff(each.expected, each.saved))
    elif each.expected or each.saved:
        out.line(each.expected or each.saved, lead="    ")


def _show_revisions(out: Terminal, verdict: verifying.Verdict) -> None:
    for each in verdict.revisions:
        summary = f": {each.summary}" if each.summary else ""
        out.line(
            f"Revision {each.id} of {each.page}, by {each.user}", ("dim", f", {each.when}{summary}")
        )


def _show_verdict(out: Terminal, verdict: verifying.Verdict, ending: str) -> None:
    _show_revisions(out, verdict)
    for difference in verdict.differences:
        _show_difference(out, difference)
    render.left_out(out, verdict.plan)
    out.verbatim()
    render.notes(out, verdict.notes)
    count = sum(each.matters for each in verdict.differences)
    result = f"The enactment differs from the proposal in {count} place{'s' * (count > 1)}."
    out.verbatim(
        f"{result} {ending}" if count else "The enactment agrees with the proposal.", "bold"
    )


def verify(where: Where, how: Planning, file: str, revision: list[int], title: str) -> int:
    how.spare(file)
    (text, name), verdicts = proposal_in(file), []

    def check(session: Session, options: Options) -> Plan:
        verdicts.append(verifying.verify(session, text, revision, options, title=title, name=name))
        return verdicts[-1].plan

    flow = Flow(where, how._replace(dry_run=True, out=None, html=None, edit=False), check)
    how.spare(*flow.session.own_files(), find_config(where.config) or "")
    plan, verdict = flow.answered(), verdicts[-1]
    ending = "With --out FILE, this writes a plan that puts it right."
    if verdict.corrected_by:
        ending = f"{verifying.revisions_named(verdict.corrected_by).capitalize()} put it right."
    elif verdict.corrections and (how.out or how.html):
        plan = verifying.correction(flow.session, verdict, flow.options)
        ending = _keep(plan, how, flow.options)
    if where.json:
        status = "unchanged" if verdict.agrees else "needs-human"
        shown = plan if plan.questions or plan is not verdict.plan else None
        more = {"differences": verdict.differences, "revisions": [x.id for x in verdict.revisions]}
        print_json(
            status, shown, **to_builtins(more), notes=verdict.notes, left_out=verdict.plan.left_out
        )
    elif verdict.plan.questions:
        flow.show(plan)
        flow.out.verbatim()
        _show_revisions(flow.out, verdict)
        flow.out.verbatim("It cannot be checked until the questions above are answered.", "bold")
    else:
        _show_verdict(flow.out, verdict, ending)
        render.findings(flow.out, plan.errors if plan is not verdict.plan else [])
    return 0 if verdict.agrees else Doubt.exit_code


def _keep(plan: Plan, how: Planning, options: Options) -> str:
    """Write the correction where it was asked for, and say what came of it."""
    if how.html:
        from wikisync.web.export import standalone_page

        write_file(how.html, standalone_page(plan, options).encode())
    if plan.needs_human:
        return "Putting it right would bring in the errors below. --force writes the plan anyway."
    if not plan.changes_anything:
        return "Later edits have put it right already."
    if how.out and not how.dry_run:
        write_file(how.out, dump_plan(plan).encode())
        return f"`wikisync apply {how.out}` puts it right."
    return f"The correction is in {how.html}." if how.html else "No plan was written."
