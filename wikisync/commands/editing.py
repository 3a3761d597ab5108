"""Commands for a person's own edits: in a folder of pulled pages, or to one rule or page."""

import hashlib
from pathlib import Path

from msgspec.structs import replace

from wikisync.amend.titles import find_rule, titled
from wikisync.commands.session import NO_OPTIONS, SYNC, Options, Session
from wikisync.errors import Doubt, UsageError, near_matches
from wikisync.game.play import Play
from wikisync.plan.by_hand import THEIRS, take_in
from wikisync.plan.draft import HAND, Draft
from wikisync.plan.handwork import hand_edits, rule_excerpts, whole
from wikisync.plan.model import Excerpt, HandEdit, Plan, Pulled, Sheet
from wikisync.wiki.folder import file_name
from wikisync.wiki.working_copy import LABELS, WorkingCopy
from wikisync.wikitext.ruleset import Ruleset
from wikisync.wikitext.visible import key

EDITING = "1"  # the number of the one step of `edit` and `sync`
_MOST_NAMED = 3


def _working_copy(session: Session, folder: str | Path) -> WorkingCopy:
    live = session.config.wiki.folder
    if live and Path(live).resolve() == Path(folder).resolve():
        raise UsageError(f"{folder} holds the game's own pages. Pull into another folder.")
    return WorkingCopy(Path(folder), session.wiki.name)


def pull(session: Session, folder: str | Path, *, overwrite: bool = False) -> list[Path]:
    """Copy the live pages into a folder, or merge their changes into the files there."""
    copy, pages = _working_copy(session, folder), session.by_file_name(session.read())
    for name in copy.update(pages, replace=overwrite):
        session.messages.append(f"{copy.folder / name} keeps edits that the wiki does not have.")
    return [copy.folder / name for name in pages]


def _summary(draft: Draft, message: str) -> str:
    """Without a message, it says what changed."""
    did = [what for step in draft.steps for what in step.did]
    listed = "; ".join(did[:_MOST_NAMED]) + f"; {len(did) - _MOST_NAMED} more" * (len(did) > 3)
    message = " ".join(message.split())
    return f"{message[:400]} (by hand)" if message else f"Edit by hand: {listed}".rstrip(": ")


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:16]


def _edited_files(copy: WorkingCopy, names: list[str]) -> dict[str, tuple[str, str]]:
    """Each file that was edited, as it was pulled and as it is."""
    bases, edited = copy.bases(), {}
    if bases is None:
        raise UsageError(
            f"{copy.folder} was not pulled from this wiki, so its edits cannot be told from the "
            "wiki's. Use `wikisync pull` on a new folder, and make the edits there."
        )
    for name in (name for name in names if name in bases):
        text = copy.read(name, bases[name])[0]
        if text is not None and text != bases[name]:
            if not text.strip():
                raise UsageError(
                    f"{copy.folder / name} is empty, and wikisync blanks no page. Put its text "
                    "back, or delete the file and pull again."
                )
            edited[name] = bases[name], text
    return edited


def sync(
    session: Session, folder: str | Path, options: Options = NO_OPTIONS, *, message: str = ""
) -> Plan:
    """The edits in a pulled folder, merged with the wiki's. Saving it updates the files."""
    copy = _working_copy(session, folder)
    if session.config.pages.is_auto:
        session.read()
    titles = {file_name(title): title for title in session.titles().values()}
    edited = _edited_files(copy, list(titles))
    known = titles.keys() & (copy.bases() or {}).keys()
    is_overruled = bool(options.hand) or any(
        x.startswith(THEIRS) for x in options.answers.get(EDITING, ())
    )
    pulled = Pulled(
        str(copy.folder.resolve()), {name: x[1] for name, x in edited.items()}, is_overruled
    )

    def act(play: Play) -> str:
        draft, pages = play.draft, session.by_file_name(play.draft.pages)
        for path in sorted(copy.folder.glob("*.wiki")):
            if path.name not in known:
                draft.note(f"{path.name} is left out: it was not pulled from under `pages:`.")
        if gone := [name for name in edited if name not in pages]:
            raise UsageError(session.wiki.missing(titles[gone[0]]))
        with draft.step(EDITING, f"Take in the edits in {copy.folder.resolve().name}") as step:
            step.by_hand = True
            take_in(draft, [HandEdit(pages[name].title, *x) for name, x in edited.items()], LABELS)
        return _summary(draft, message)

    return replace(session.plan(act, options, f"{SYNC} {_digest(edited)}"), pulled=pulled)


def edit(
    session: Session,
    name: str,
    text: str | None = None,
    options: Options = NO_OPTIONS,
    *,
    message: str = "",
) -> Plan:
    """Give a page, or a rule with its heading and subrules, a new wikitext.

    Without a text, the plan's `handwork` holds the present one, for `Options.by_hand` to replace.
    """
    is_typed = EDITING in options.hand

    def act(play: Play) -> str:
        draft, excerpt = play.draft, None
        with draft.preliminary(f"Find “{name}”"):
            excerpt = None if is_typed else _excerpt(session, draft, name)
        for answer in draft.given("0") if is_typed else ():
            draft.accept(answer, "0")
        if play.is_blocked:
            return f"Edit “{name}” by hand"
        with draft.step(EDITING, f"Edit “{name}”") as step:
            step.by_hand = True
            if excerpt and text is None:
                with draft.supposing(HAND):
                    take_in(draft, opening=[excerpt])
            typed = [(excerpt, text)] if excerpt and text and text.strip() else []
            take_in(draft, hand_edits([each.sheet for each, _ in typed], typed))
            if is_typed and len(step.places) == 1:  # an editor may open any part of the page
                step.sentence = f"Edit “{step.places[0]}”"
        return _summary(draft, message)

    return session.plan(act, options, f"edit {_digest([name, text, options.hand])}")


def _excerpt(session: Session, draft: Draft, name: str) -> Excerpt:
    """A page by its title or role, or else a rule of the ruleset, or else of another page."""

    def sheet(title: str) -> Sheet:
        return Sheet(title, draft.role(title), draft.text(title), draft.text(title))

    def rule_of(title: str, page: Ruleset) -> Excerpt:
        is_number = name.replace(".", "").isdecimal() and not titled(page.rules(), name, draft.note)
        rule = find_rule(draft, *(("", name) if is_number else (name, "")), page.root)
        return rule_excerpts(sheet(title), page, subrules=True)[rule]

    titles, rules = session.titles(), draft.ruleset.rules()
    has_rule = any(key(rule.title) == key(name) for rule in rules)
    for role, page in draft.pages.items():
        spellings = [titles[role], file_name(titles[role]), "" if has_rule else role]
        spellings.append("" if isinstance(page, str) else page.title)
        if key(name.replace("_", " ")) in (key(x.replace("_", " ")) for x in spellings if x):
            if isinstance(page, str):
                raise UsageError(page)
            return whole(sheet(page.title))
    if not titled(rules, name, lambda _: None):
        for title in (x.title for x in draft.existing() if draft.role(x.title) == "other"):
            if titled(draft.other(title).rules(), name, lambda _: None):
                return rule_of(title, draft.other(title))
        if near := near_matches(name, titles.values()):
            near += near_matches(name, [rule.title for rule in rules])
            doubt = Doubt(f"No page or rule is called “{name}”.", near=near, suggested=near[0])
            return _excerpt(session, draft, draft.ask(doubt))
    return rule_of(draft.page("ruleset").title, draft.ruleset)
