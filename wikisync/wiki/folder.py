"""A folder of .wiki files, standing in for a wiki."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from wikisync import limits
from wikisync.errors import Conflict, OutsideError, UsageError
from wikisync.plan.merge import includes
from wikisync.plan.model import NEW_PAGE, Page
from wikisync.textfiles import Form, read_file, write_file
from wikisync.wiki.base import Landing, Survey
from wikisync.wiki.summaries import Summary


def file_name(title: str) -> str:
    return re.sub(r'[ /\\:*?"<>|\0]', "_", title) + ".wiki"


def _revision(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])


class Folder:
    name = "a folder of pages"

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise UsageError(
                f"There is no folder {path}. "
                "Make one with `wikisync pull` or `wikisync init --demo`."
            )
        self.path = path

    def read(self, titles: Sequence[str]) -> dict[str, Page]:
        paths = {title: self.path / file_name(title) for title in titles}
        texts = {
            x: read_file(path, limits.PAGE_BYTES)[0] for x, path in paths.items() if path.exists()
        }
        return {title: Page(title, _revision(text), text) for title, text in texts.items()}

    def survey(self, titles: Sequence[str]) -> Survey:
        return Survey(self.read(titles), [])

    def old_text(self, revision: int) -> str | None:
        return None

    def missing(self, title: str) -> str:
        return (
            f"The page “{title}” is missing: there is no {self.path / file_name(title)}. "
            "Check the folder, or copy the pages into it with `wikisync pull`."
        )

    def prepare(self, titles: Sequence[str], to_edit: Sequence[str]) -> dict[str, int]:
        for path in (self.path / file_name(title) for title in to_edit):
            # Replacing a file takes no notice of its own permissions.
            if path.exists() and not os.access(path, os.W_OK):
                raise OutsideError(f"{path} is read-only. Make it writable, and try again.")
        return dict.fromkeys(titles, NEW_PAGE) | {
            x: y.revision for x, y in self.read(titles).items()
        }

    def write(self, base: Page, text: str, summary: Summary, *, was_sent: bool) -> Landing:
        path = self.path / file_name(base.title)
        current, form = read_file(path, limits.PAGE_BYTES) if path.exists() else (None, Form())
        if current != (None if base.revision == NEW_PAGE else base.text):
            raise Conflict(f"“{base.title}” was changed by someone else.")
        write_file(path, form.encode(text))
        return Landing()

    def landing(self, base: Page, text: str, token: str) -> Landing | None:
        """A file has no history, so only its text can tell."""
        page = self.read([base.title]).get(base.title)
        if page is None:
            return None
        if includes(page.text, base.text, text):
            return Landing(is_merged=page.text != text)
        if includes(page.text, text, base.text):
            return None
        raise Conflict(f"Later edits hide whether “{base.title}” was saved.")

    def editors_since(self, base: Page) -> list[str]:
        return []

    def has_other_save(self, base: Page, token: str) -> bool:
        return False
