"""`pull` and `sync`."""

import re

import pytest
from games import DEMO

import wikisync

MANA = ("|| 4    || Brown", "|| 9    || Brown")
PRESSURE = ("|| 5        ||", "|| 6        ||")
BELOW = ("below 2 times", "below 3 times")
SYNC = "sync copy --yes"


class Copy:
    def __init__(self, game):
        self.game, self.folder = game, game.folder / "copy"
        self.ruleset, self.tracker = (
            game.folder / x for x in game.run("pull copy --json").json["files"][:2]
        )

    def edit(self, role, old, new):
        path = getattr(self, role)
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    @property
    def pages(self):
        return {role: getattr(self, role).read_text("utf-8") for role in ("ruleset", "tracker")}


@pytest.fixture
def copy(game):
    return Copy(game)


def test_edits_merge_with_a_rivals_in_the_same_row_and_paragraph(wiki_game, wiki):
    game, copy = wiki_game, Copy(wiki_game)
    copy.edit("tracker", *MANA)
    copy.edit("ruleset", *BELOW)
    game.edit("tracker", *PRESSURE)
    game.edit("ruleset", "Roll DICE100.", "Roll DICE90.")
    widened = re.sub(r"(?m)^(\| .*)$", r"\1 || 7", game.read("tracker"))
    game.write("tracker", widened.replace("Terrain Dice", "Terrain Dice !! Ice"))

    said = game.run(SYNC, "-m", "Mend two slips").said

    assert "Skerry's Mana: 4 → 9" in said
    assert [game.row("Skerry")[name] for name in ("Pressure", "Mana", "Ice")] == ["6", "9", "7"]
    assert "Roll DICE90. If the result is below 3 times" in game.read("ruleset")
    assert copy.pages == game.pages
    comment = wiki.rival.history(game.titles["ruleset"])[0]["comment"]
    assert comment.startswith("/* Turns */ Mend two slips (by hand)")
    assert "Nothing to change" in game.run(SYNC).said


@pytest.mark.parametrize("command", [SYNC, "sync copy --dry-run", "pull copy"])
def test_an_overlap_shows_both_sides_and_leaves_everything(wiki_game, command):
    copy = Copy(wiki_game)
    copy.edit("tracker", *MANA)
    wiki_game.set_by_hand("Skerry", Mana=1)
    wiki_game.edit("ruleset", *BELOW)
    before = copy.pages, wiki_game.pages

    said = wiki_game.run(command, code=4).said

    assert "Skerry's Mana Pulled: 4 Your file: 9 The wiki: 1" in said
    assert (copy.pages, wiki_game.pages) == before


def test_an_illegal_value_is_blocked_and_the_file_keeps_it(wiki_game):
    copy, before = Copy(wiki_game), wiki_game.pages
    copy.edit("tracker", MANA[0], "|| lots || Brown")
    said = wiki_game.run(SYNC, code=3).said
    assert "“lots” is not" in said
    assert "Your edits are still in" in said
    assert wiki_game.pages == before
    assert "lots" in copy.pages["tracker"]


@pytest.mark.parametrize(("side", "mana"), [("mine", "9"), ("theirs", "1")])
def test_an_overlap_is_settled_for_one_side_and_the_rest_is_merged(game, copy, side, mana):
    copy.edit("tracker", *MANA)
    copy.edit("ruleset", *BELOW)
    game.set_by_hand("Skerry", Mana=1, Pressure=6)
    [answer] = re.findall(rf"--as (1={side}:\w+)", game.run(SYNC, code=4).said)
    game.run(SYNC, "--as", answer)
    assert (game.row("Skerry")["Mana"], game.row("Skerry")["Pressure"]) == (mana, "6")
    assert "below 3 times" in game.read("ruleset")
    assert copy.pages == game.pages
    replaced = [each.name for each in copy.folder.glob("*.replaced")]
    assert replaced == ["Great_Sea.wiki.replaced"] * (side == "theirs")


def test_an_overlap_is_settled_by_hand_with_both_sides_in_view(game, copy, editor):
    copy.edit("ruleset", "or Squall", "or Gale")
    game.edit("ruleset", "or Squall", "or Storm")
    editor.will(("or Gale", "or Hail"))
    game.run(f"{SYNC} --as 1=hand")
    assert "Fog or Storm" in editor.seen
    assert "Fog or Hail" in game.read("ruleset") == copy.pages["ruleset"]
    assert "or Gale" in (copy.folder / "Ruleset.wiki.replaced").read_text("utf-8")


def test_an_answer_does_not_cover_a_later_overlap(game, copy):
    copy.edit("tracker", *MANA)
    game.set_by_hand("Skerry", Mana=1)
    [answer] = re.findall(r"--as (1=mine:\w+)", game.run(SYNC, code=4).said)
    game.set_by_hand("Skerry", Mana=2)
    game.run(SYNC, "--as", answer, code=4)


def test_pulling_again_merges_and_the_edit_is_still_to_be_saved(game, copy):
    copy.edit("tracker", *MANA)
    game.edit("tracker", *PRESSURE)
    assert "keeps edits" in game.run("pull copy").said
    assert "|| 6        || 9 " in copy.pages["tracker"]
    game.set_by_hand("Skerry", Pressure=7)
    game.run(SYNC)
    assert (game.row("Skerry")["Pressure"], game.row("Skerry")["Mana"]) == ("7", "9")


def test_pulling_with_yes_replaces_a_file_and_keeps_what_it_held(game, copy):
    copy.edit("tracker", *MANA)
    game.run("pull copy --yes")
    assert copy.pages == DEMO
    assert MANA[1] in (copy.folder / "Great_Sea.wiki.replaced").read_text("utf-8")


def test_a_preview_changes_no_file(game, copy):
    copy.edit("tracker", *MANA)
    game.edit("ruleset", *BELOW)
    before = copy.pages, game.pages
    assert "4 → 9" in game.run("sync copy --dry-run").said
    assert (copy.pages, game.pages) == before


def test_with_no_edits_the_files_are_only_brought_up_to_date(game, copy):
    game.edit("ruleset", *BELOW)
    assert game.run(f"{SYNC} --json").json["status"] == "unchanged"
    assert copy.pages == game.pages


def test_typing_between_the_plan_and_its_save_is_kept(game, copy):
    copy.edit("tracker", *MANA)
    game.run("sync copy --out plan.json")
    copy.edit("ruleset", *BELOW)
    game.run("apply plan.json --yes")
    game.set_by_hand("Skerry", Mana=4)
    [page] = game.run(f"{SYNC} --json").json["pages"]
    assert (page["title"], game.row("Skerry")["Mana"]) == ("Ruleset", "4")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_how_an_editor_saved_a_file_is_no_edit(wiki_game, encoding):
    copy = Copy(wiki_game)
    copy.ruleset.write_text(copy.pages["ruleset"] + "\n\n", encoding, newline="\r\n")
    assert "Nothing to change" in wiki_game.run(SYNC).said


def test_decomposed_accents_are_saved_as_they_were_previewed(wiki_game):
    Copy(wiki_game).edit("ruleset", "archipelago", "archipe\u0301lago")
    [page] = wiki_game.run(f"{SYNC} --json").json["pages"]
    assert wiki_game.read("ruleset") == page["text"]


@pytest.mark.parametrize(
    ("new", "code", "said"),
    [("~~~~", 3, "signature"), ("<!-- a note", 3, "never be closed")],
)
def test_text_that_would_not_be_saved_or_shown_as_typed(game, copy, new, code, said):
    copy.edit("ruleset", "The Weather is", new)
    assert said in game.run(SYNC, code=code).said
    assert game.pages == DEMO


def test_an_emptied_file_blanks_no_page_and_a_deleted_one_comes_back(game, copy):
    copy.tracker.write_text("\n")
    assert "is empty" in game.run(SYNC, code=2).said
    copy.tracker.unlink()
    game.run(SYNC)
    assert copy.pages == game.pages == DEMO


def test_a_folder_that_was_not_pulled_from_this_wiki(copy, wiki_game):
    assert "was not pulled from this wiki" in wiki_game.run("sync --yes", copy.folder, code=2).said
    assert "was not pulled" in wiki_game.run("sync nowhere --yes", code=2).said


def test_a_damaged_record_of_the_pull(game, copy):
    (copy.folder / ".wikisync-pull.json").write_text("{")
    assert "is damaged" in game.run(SYNC, code=2).said


def test_prose_on_the_tracker_and_a_struck_name_are_in_the_preview(game, copy):
    copy.edit("tracker", "{|", "Mind the reefs.\n\n{|")
    copy.edit("tracker", "| Atoll  ", "| <s>Atoll</s>")
    said = game.run("sync copy --dry-run").said
    assert "+ Mind the reefs." in said
    assert "Atoll's Island: Atoll → Atoll (idle)" in said


def test_the_python_api(game, tmp_path):
    session = game.session()
    _, tracker = wikisync.pull(session, tmp_path / "copy")
    tracker.write_text(DEMO["tracker"].replace(*MANA), "utf-8")
    saved = session.save(wikisync.sync(session, tmp_path / "copy", message="More Mana"))
    session.save(wikisync.edit(session, "Weather", "== Weather ==\nIt is always Fog."))
    assert game.row("Skerry")["Mana"] == "9"
    assert "== Weather ==\nIt is always Fog.\n\n==" in game.read("ruleset")
    assert wikisync.logged(session, saved.save_id).summary == "More Mana (by hand)"
