"""Plans and reports, laid out for a terminal."""

import shlex
from collections.abc import Sequence

from wikisync.cli.terminal import Styled, Terminal
from wikisync.errors import Offer
from wikisync.plan.changes import PageChange, page_changes
from wikisync.plan.draft import HAND
from wikisync.plan.model import Finding, Plan, Question, Step
from wikisync.plan.rule_diff import PLAIN_MARKS, RuleChange, Words
from wikisync.plan.tracker_diff import CellChange, TrackerChange
from wikisync.wiki.store import Entry

_OUTCOMES = {
    "question": ("yellow", "? needs an answer, below"),
    "waiting": ("yellow", "? cannot be done yet"),
    "skipped": ("yellow", "! skipped: to do by hand"),
    "not-applicable": ("dim", "· not carried out"),
    "remark": ("dim", "· not an instruction: changes nothing"),
}
_LABELS = {
    ("text", "done"): ("dim", "· part of the text above"),
    ("remark", "remark"): ("dim", "· marked as a remark"),
    ("left-out", "remark"): ("yellow", "· left out"),
}
_MOST_EFFECTS = 12


def plan(out: Terminal, plan: Plan, *, has_menu: bool = False) -> None:
    """Where a menu will offer the answers, the flags that give them are left out."""
    for alert in plan.watch.alerts if plan.watch else ():
        out.line(("red", alert), lead=("red", "Alert: "))
    if plan.steps:
        out.line(("bold", plan.summary))
        out.verbatim()
    width = max((len(step.number) for step in plan.steps), default=0) + 4
    refused = {each.step for each in plan.questions if each.is_refusal}
    for step in plan.steps:
        _step(out, step, width, is_refused=step.number in refused)
    for change in page_changes(plan.edits):
        out.heading(change.title + " (so far)" * bool(plan.questions))
        page(out, change)
    for post in plan.posts:
        out.heading("Post for the blog")
        out.verbatim(post)
    findings(out, plan.findings)
    if plan.notes and (plan.steps or plan.findings):
        out.verbatim()
    notes(out, plan.notes)
    left_out(out, plan)
    for each in plan.questions:
        question(out, each, has_menu=has_menu)
        if not has_menu:
            flags(out, plan, each)


def notes(out: Terminal, texts: Sequence[str]) -> None:
    for text in texts:
        out.line(text, lead=("cyan", "Note: "))


def left_out(out: Terminal, plan: Plan) -> None:
    if plan.left_out:
        out.heading("Left out, as neither an instruction nor text to insert")
    for sentence in plan.left_out:
        out.line(("yellow", sentence), lead="  · ")


def _step(out: Terminal, step: Step, width: int, *, is_refused: bool) -> None:
    is_quiet = step.outcome in ("remark", "not-applicable") or step.label == "text"
    out.line(
        ("dim" if is_quiet else "", step.sentence), lead=("bold", f"  {step.number}".ljust(width))
    )
    margin = " " * width
    effects = step.did
    if len(effects) > _MOST_EFFECTS:
        effects = [
            *effects[: _MOST_EFFECTS - 1],
            f"and {len(effects) - _MOST_EFFECTS + 1} more, shown below",
        ]
    for effect in effects:
        out.line(("green", effect), lead=("green", f"{margin}→ "))
    for text in step.inserted if step.outcome != "done" else ():
        out.line(("dim", text), lead=("dim", f"{margin}│ "))
    for note in step.notes:
        out.line(("cyan", note), lead=("cyan", f"{margin}· "))
    if is_refused:
        out.line(("red", "✗ refused, below"), lead=margin)
    elif step.by_hand and step.outcome == "done":
        out.line(("cyan", "· done by hand"), lead=margin)
    elif ending := _LABELS.get((step.label, step.outcome)) or _OUTCOMES.get(step.outcome):
        out.line(ending, lead=margin)


def rules(out: Terminal, changes: Sequence[RuleChange]) -> None:
    for rule in changes:
        out.verbatim()
        out.line(("bold", rule.title), ("cyan", f" ({'; '.join(rule.what)})"), lead="  ")
        for words in rule.lines:
            diff_line(out, words)


def page(out: Terminal, change: PageChange) -> None:
    rules(out, change.rules)
    _cells(out, change.cells)
    if not (change.rules or change.has_cells):
        out.line("Only markup or spacing changes.", lead="  ")


def diff_line(out: Terminal, words: Words) -> None:
    marks = {mark for mark, _ in words}
    if marks in ({"added"}, {"removed"}):
        style, sign = ("green", "+") if "added" in marks else ("red", "-")
        out.line(*[(style, text) for _, text in words], lead=(style, f"  {sign} "))
    elif marks <= {"same", "gap"}:
        out.line(*[("dim", text) for _, text in words], lead="    ")
    else:
        parts = [
            ("", text)
            if mark == "same"
            else (mark, text if out.has_colour else PLAIN_MARKS[mark].format(text))
            for mark, text in words
        ]
        out.line(*parts, lead=("yellow", "  ~ "))


def _cell(change: CellChange, style: str = "") -> Styled:
    if not change.changed:
        return style, change.new or ""
    if change.old is None or change.new is None:
        return ("red", f"- {change.old}") if change.new is None else ("green", f"+ {change.new}")
    arrow = "\n→ " if "\n" in change.old + change.new else " → "
    return "yellow", f"{change.old or '(empty)'}{arrow}{change.new or '(empty)'}"


def _cells(out: Terminal, change: TrackerChange) -> None:
    if change.fields:
        out.verbatim()
    for name, value in change.fields:
        out.line(f"{name}: ", _cell(value), lead="  ")
    for table in change.tables:
        out.verbatim()
        rows = [[_cell(cell) for cell in row] for row in table.rows]
        out.table([[_cell(column, "bold") for column in table.columns], *rows])
        if table.moved:
            out.line(", ".join(table.moved), lead=("cyan", "  Moved: "))


def findings(out: Terminal, found: Sequence[Finding]) -> None:
    if found:
        out.verbatim()
    for each in found:
        lead = ("red", "Error: ") if each.severity == "error" else ("yellow", "Warning: ")
        out.line(("bold", f"{each.place}: "), f"{each.message} {each.remedy}", lead=lead)
        if each.origin:
            out.line(("cyan", str(each.origin)), lead=" " * len(lead[1]))


def offer(out: Terminal, offered: Offer, lead: str, *, is_suggested: bool) -> None:
    out.line(offered.label, ("bold", " (likeliest)" * is_suggested), lead=("bold", lead))
    for effect in offered.effects[:_MOST_EFFECTS]:
        out.line(("green", effect), lead=("green", f"{' ' * len(lead)}→ "))


def question(out: Terminal, asked: Question, *, has_menu: bool = False) -> None:
    if asked.is_refusal:
        out.heading("Refused")
        out.line(("red", asked.reason), lead="  ")
        return
    out.heading(f"Question on step {asked.step}")
    out.line(f"“{asked.sentence}”", lead="  ")
    reason = asked.reason.partition(" `--as ")[0] if has_menu and asked.diff else asked.reason
    out.line(("yellow", reason), lead="  ")
    if asked.diff:
        out.verbatim(f"\n{asked.diff}")
    if asked.near:
        out.line(" or ".join(f"“{each}”" for each in asked.near) + "?", lead="  Did you mean ")


def flags(out: Terminal, plan: Plan, asked: Question) -> None:
    if asked.is_refusal:
        out.verbatim(f"  To mend the pages by hand instead: --as {asked.step}={HAND}", "dim")
        return
    may_skip = asked.step != "0" and not asked.diff
    is_passage = any(step.label for step in plan.steps if step.number == asked.step)
    offers = list(asked.offers)
    if not offers or (may_skip and is_passage):
        offers.append(Offer("<a rewording>", ""))
    for each in offers:
        out.verbatim(f"    --as {shlex.quote(f'{asked.step}={each.answer}')}", "dim")
        if each.label:
            offer(out, each, " " * 8, is_suggested=each.answer == asked.suggested)
    out.verbatim(f"    --as {asked.step}={HAND}", "dim")
    if may_skip:
        out.verbatim(f"    --skip {asked.step}", "dim")


def saved(out: Terminal, entry: Entry, done: Plan) -> None:
    state = "unfinished" if entry.is_unfinished else entry.state.replace("-", " ")
    out.line(("dim", f"Save {entry.id}, {entry.time}"), ("yellow", f" ({state})"))
    if not done.steps:
        out.line(("bold", done.summary))
    plan(out, done)


def log(out: Terminal, entries: Sequence[Entry]) -> None:
    for entry in entries:
        state = "unfinished" if entry.is_unfinished else entry.state
        out.line(
            ("dim", f"{entry.time}  "),
            entry.summary,
            ("yellow", f" ({state})" * (state != "saved")),
            lead=("bold", f"{entry.id:<5}"),
        )
        for post in entry.posts if state in ("saved", "undone") else ():
            out.verbatim("\n".join(f"     {line}".rstrip() for line in post.split("\n")), "cyan")
    if not entries:
        out.line("Nothing has been saved yet.")
