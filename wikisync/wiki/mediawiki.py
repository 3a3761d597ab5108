"""Pages on a MediaWiki.

Edits are guarded by `baserevid` alone. With `basetimestamp`, which mwclient's own `Page.edit`
sends, MediaWiki overwrites a rival edit by the same account, and cron shares Gaia's.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

from wikisync import limits
from wikisync.errors import Conflict, OutsideError, WikisyncError
from wikisync.plan.merge import includes
from wikisync.plan.model import Page
from wikisync.wiki.account import Account, expecting_mediawiki
from wikisync.wiki.api import BUSY
from wikisync.wiki.base import Landing, Survey, Unconfirmed
from wikisync.wiki.patience import Hiccup
from wikisync.wiki.refusals import Refusal
from wikisync.wiki.summaries import SignedEdit, Summary, read_summary, token_in
from wikisync.wiki.titles import as_sent, by_title, listed

_PAGE_CHANGED = (
    "editconflict", "nochange", "missingtitle", "pagedeleted", "nosuchrevid", "articleexists",
)  # fmt: skip
_MOST_TITLES = 50  # in one request
_AS_USER = {"assert": "user"}
_RECENT_CHANGES = {
    "list": "recentchanges", "rctype": "edit|new", "rclimit": limits.RECENT_EDITS,
    "rcprop": "title|ids|user|timestamp|comment",
}  # fmt: skip
_LAGGING = "The history of “{}” lags, so it cannot yet say whether the edit was saved."


class MediaWiki:
    def __init__(self, address: str, username: str, password: Callable[[], str]) -> None:
        self.name = address
        self.account = Account(address, username, password)
        self._latest: dict[str, int] = {}  # each page is known to have reached this revision

    def _has_reached(self, title: str, revision: int) -> None:
        self._latest[title] = max(revision, self._latest.get(title, 0))

    # Reading

    def read(self, titles: Sequence[str]) -> dict[str, Page]:
        return self._read(titles, {}).pages

    def survey(self, titles: Sequence[str]) -> Survey:
        return self._read(titles, _RECENT_CHANGES)

    @expecting_mediawiki()
    def _read(self, titles: Sequence[str], also: dict[str, object]) -> Survey:
        titles, rest = titles[:_MOST_TITLES], titles[_MOST_TITLES:]
        reply = self.account.query(
            titles=listed(titles), redirects=1, prop="revisions", rvprop="ids|content",
            rvslots="main", **also,
        )  # fmt: skip
        pages: dict[str, Page] = {}
        for title, found in by_title(titles, reply).items():
            if found.get("missing") or found.get("invalid"):
                continue
            if not found.get("revisions"):  # the reply was too big to hold every page
                if len(titles) == 1:
                    raise OutsideError(f"The wiki would not send the text of “{title}”.")
                pages |= self.read([title])
                continue
            revision = found["revisions"][0]
            text = revision["slots"]["main"]["content"]
            limits.check_size(f"The page “{title}”", len(text.encode()), limits.PAGE_BYTES)
            pages[title] = Page(found["title"], revision["revid"], text)
            self._has_reached(found["title"], revision["revid"])
        recent = [
            SignedEdit(x["title"], x["revid"], x.get("user", "Someone"), x["timestamp"], summary)
            for x in reply.get("recentchanges", [])
            if (summary := read_summary(x.get("comment", "")))
        ]
        return Survey(pages | (self.read(rest) if rest else {}), recent)

    @expecting_mediawiki()
    def old_text(self, revision: int) -> str | None:
        reply = self.account.query(
            revids=revision, prop="revisions", rvprop="content", rvslots="main"
        )
        slots = [x["slots"] for page in reply.get("pages", []) for x in page["revisions"]]
        return slots[0]["main"].get("content") if slots else None

    def missing(self, title: str) -> str:
        return (
            f"The wiki has no page “{title}”. "
            "Create it, or name the right one under `pages:` in the config."
        )

    # Writing

    @expecting_mediawiki()
    def prepare(self, titles: Sequence[str], to_edit: Sequence[str]) -> dict[str, int]:
        if len(titles) > _MOST_TITLES:
            halves = titles[:_MOST_TITLES], titles[_MOST_TITLES:]
            return self.prepare(halves[0], to_edit) | self.prepare(halves[1], to_edit)
        if not self.account.has_logged_in:
            self.account.log_in()
        return self.account.persist(lambda: self._check_rights(titles, to_edit))

    def _check_rights(self, titles: Sequence[str], to_edit: Sequence[str]) -> dict[str, int]:
        reply = self.account.api.call(
            "query", titles=listed(titles), prop="info", intestactions="edit",
            intestactionsdetail="full", meta="tokens", **_AS_USER,
        )["query"]  # fmt: skip
        self.account.edit_token = reply["tokens"]["csrftoken"]
        pages = by_title(titles, reply)
        for title in (each for each in to_edit if each in pages):
            codes = [error["code"] for error in pages[title].get("actions", {}).get("edit", [])]
            if lasting := [code for code in codes if code not in BUSY]:
                raise Refusal(lasting[0], f"“{title}” cannot be edited.")
            if codes:
                raise Hiccup(f"The wiki takes no edits just now ({codes[0]}).")
        revisions = {title: page.get("lastrevid", 0) for title, page in pages.items()}
        for title, revision in revisions.items():
            self._has_reached(title, revision)
        return revisions

    @expecting_mediawiki()
    def _edit(self, base: Page, text: str, summary: str) -> Landing:
        account = self.account
        if not account.edit_token:
            tokens = account.api.call("query", meta="tokens")["query"]["tokens"]
            account.edit_token = tokens["csrftoken"]
        checksum = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
        guard = {"baserevid": base.revision, "nocreate": 1} if base.revision else {"createonly": 1}
        edit = account.api.call(
            "edit", title=as_sent(base.title), text=text, md5=checksum, summary=summary,
            **guard, watchlist="nochange", maxlag=5, **_AS_USER, token=account.edit_token,
        )["edit"]  # fmt: skip
        if edit["result"] != "Success":
            code = "captcha" if "captcha" in edit else edit.get("code", "filter")
            raise Refusal(code, f"“{base.title}” was not saved.")
        if edit.get("nochange"):
            raise Refusal("nochange", "This very edit has just been made.")
        return _made_on(base, edit["oldrevid"])

    def write(self, base: Page, text: str, summary: Summary, *, was_sent: bool) -> Landing:
        is_in_doubt, is_over = False, True

        def attempt() -> Landing:
            nonlocal is_in_doubt, is_over
            is_over = False
            if is_in_doubt and (landed := self._landing(base, text, summary.token)):
                return landed
            try:
                return self._edit(base, text, str(summary))
            except Refusal:
                raise
            except OutsideError as error:
                is_in_doubt |= not isinstance(error, Hiccup) or error.may_have_acted
                # Silence is waited out until the next run, but not for ever.
                is_over = was_sent or not isinstance(error, Hiccup) or error.is_over
                raise

        try:
            with expecting_mediawiki():
                return self.account.persist(attempt)
        except WikisyncError as error:
            failure = error
        code = failure.code if isinstance(failure, Refusal) else ""
        if is_in_doubt and not (code or is_over):
            raise Unconfirmed(str(failure))
        if (is_in_doubt or was_sent) and (landed := self._after_all(base, text, summary, code)):
            return landed
        if code in _PAGE_CHANGED:
            raise Conflict(f"“{base.title}” was changed by someone else.")
        raise failure

    # Whether an edit was saved

    def _after_all(self, base: Page, text: str, summary: Summary, refusal: str) -> Landing | None:
        """The rival may be this very edit: sent before, and saved late."""
        try:
            if refusal in ("editconflict", "nochange"):
                self._has_reached(base.title, base.revision + 1)
                page = self.read([base.title]).get(base.title)
                if refusal == "nochange" and not (page and includes(page.text, base.text, text)):
                    raise OutsideError(_LAGGING.format(base.title))
            return self.landing(base, text, summary.token)
        except WikisyncError as error:
            raise Unconfirmed(str(error)) from None

    def landing(self, base: Page, text: str, token: str) -> Landing | None:
        return self.account.api.patience.persist(lambda: self._landing(base, text, token))

    @expecting_mediawiki()
    def _landing(self, base: Page, text: str, token: str) -> Landing | None:
        """None only on proof: a history with no gap, in which no edit can be this one."""
        later, is_whole = self._edits_since(base)
        for edit in later:
            if token_in(edit.get("comment", "")) == token:
                return _made_on(base, edit["parentid"])
        for edit in (each for each in later if "comment" not in each):
            is_anothers = "user" in edit and not self.account.is_called(edit["user"])
            if not is_anothers and self._brought_in(edit, base, text):
                return _made_on(base, edit["parentid"])
        if not is_whole:
            raise Hiccup(_LAGGING.format(base.title))
        return None

    def _brought_in(self, edit: Any, base: Page, text: str) -> bool:
        before = base.text if edit["parentid"] == base.revision else self.old_text(edit["parentid"])
        after = self.old_text(edit["revid"])
        if before is None or after is None:
            raise Conflict(f"Revision {edit['revid']} of “{base.title}” is hidden, and may be its.")
        return includes(after, base.text, text) and not includes(before, base.text, text)

    @expecting_mediawiki()
    def _edits_since(self, base: Page) -> tuple[list[Any], bool]:
        """From the newest back, since `rvstartid` goes by time, and servers' clocks differ."""
        later: list[Any] = []
        for reply in self.account.continued(
            titles=as_sent(base.title), redirects=1, prop="revisions|info",
            rvprop="ids|comment|user", rvlimit=100,
        ):  # fmt: skip
            page = reply["pages"][0]
            if page.get("missing"):
                return [], True
            if "redirects" in reply:  # what was known is the revision of the redirect
                self._latest.pop(base.title, None)
            self._has_reached(base.title, page.get("lastrevid", 0))
            edits = page.get("revisions", [])
            later += [edit for edit in edits if edit["revid"] > base.revision]
            if not edits or edits[-1]["revid"] <= base.revision:
                break
        numbers = {base.revision, *(edit["revid"] for edit in later)}
        has_gap = any(x["parentid"] > base.revision and x["parentid"] not in numbers for x in later)
        return later, not has_gap and max(numbers) >= self._latest[base.title]

    def has_other_save(self, base: Page, token: str) -> bool:
        tokens = (token_in(edit.get("comment", "")) for edit in self._edits_since(base)[0])
        return any(each and not each.startswith(token) for each in tokens)

    def editors_since(self, base: Page) -> list[str]:
        return [edit["user"] for edit in self._edits_since(base)[0] if "user" in edit]


def _made_on(base: Page, parent: int) -> Landing:
    return Landing(parent != base.revision, parent)
