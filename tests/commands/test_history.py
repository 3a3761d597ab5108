"""The wiki's history as the game: changes, verify, blame and watch, on a real MediaWiki."""

import pytest
from proxy import UNAVAILABLE, as_json, instead
from visitor import Visitor

import wikisync

pytest_plugins = ["proxy"]

TIDES = "== Tides ==\nThe sea comes in. It goes out after 6 hours.\n\n"
PROPOSAL = """Proposal: Slack Water

Add the following to the end of the rule “Tides”:

Boats recieve no warning. A stranded boat waits 2 days.

Give Atoll 3 Mana.
"""
ADDED = "after 6 hours.\n\nBoats recieve no warning. A stranded boat waits 2 days."


def edit(game, role, old, new, summary="By hand", *, by="rival"):
    text = game.read(role)
    assert text.count(old) == 1, old
    editor = getattr(game.wiki, by)
    reply = editor.act(
        "edit", title=game.titles[role], text=text.replace(old, new), summary=summary
    )
    return reply["edit"]["newrevid"]


def latest(game, role="tracker"):
    return game.wiki.rival.history(game.titles[role])[0]["revid"]


def set_mana(game, value, row="Atoll"):
    game.set_by_hand(row, Mana=value)
    return latest(game)


def hide(game, revision, what):
    with game.wiki.settings("$wgGroupPermissions['sysop']['deleterevision'] = true;"):
        game.wiki.gaia.act("revisiondelete", type="revision", ids=revision, hide=what)


@pytest.fixture
def sea(live):
    live.start_revision = edit(
        live, "ruleset", "== Driftwood ==", f"{TIDES}== Driftwood ==", "Tides"
    )
    (live.folder / "slack.txt").write_text(PROPOSAL, "utf-8")
    return live


def changes(game, *more):
    return game.run(f"changes --json --since {game.start_revision}", *more).json["changes"]


def test_each_edit_is_shown_as_cells_and_rules_with_what_it_brought_in(sea, proxy):
    numbers = [set_mana(sea, 99), edit(sea, "ruleset", "6 hours", "7 hours"), set_mana(sea, "lots")]
    first, second, third = changes(sea)
    assert [each["revision"] for each in (first, second, third)] == numbers
    assert (first["user"], first["summary"], first["diff"]) == (
        "Rival",
        "By hand",
        "Atoll's Mana: 2 → 99",
    )
    assert "[-6-]{+7+}" in second["diff"]
    assert [[x["place"] for x in each["findings"]] for each in (first, second, third)] == [
        [],
        [],
        ["Atoll's Mana"],
    ]
    assert proxy.actions == ["query"] * 4
    assert "Atoll's Mana: 2 → 99" in sea.run("changes").said


def test_filters(sea):
    mana, tides = set_mana(sea, 9, "Skerry"), edit(sea, "ruleset", "6 hours", "7 hours", by="gaia")
    renamed = edit(sea, "ruleset", "== Tides ==", "== Ebb ==", by="gaia")

    def found(*more):
        return [each["revision"] for each in changes(sea, *more)]

    assert found("--player", "skerry") == found("--page", "tracker") == [mana]
    assert found("--player", "Gaia") == found("--rule", "Ebb") == [tides, renamed]
    assert not found("--rule", "Weather")
    assert not sea.run("changes --json --since 2999-01-01").json["changes"]
    assert "an age like" in sea.run("changes --since lately", code=2).said
    assert "not one of the game's pages" in sea.run("changes --page Nowhere", code=2).said


def test_half_a_save_brings_in_nothing(sea):
    sea.enact(
        "Add a new rule called “Luck”:\n\nEach Island has a Luck, a publicly tracked integer "
        "defaulting to 1.\n\nSet Atoll's Luck to 2."
    )
    assert [each["findings"] for each in changes(sea)] == [[], []]


def test_hidden_revisions_and_moved_pages_are_said(sea):
    rude = set_mana(sea, "rude")
    set_mana(sea, 5)
    changes(sea)  # which leaves it in the cache
    hide(sea, rude, "content|user|comment")
    sea.wiki.gaia.act("move", to=f"{sea.titles['tracker']} II", **{"from": sea.titles["tracker"]})
    report = sea.run(f"changes --json --since {sea.start_revision}")
    hidden, after, move = report.json["changes"]
    assert "rude" not in report.output
    assert (hidden["user"], hidden["notes"]) == ("(hidden)", ["Its text is hidden."])
    assert (after["diff"], move["diff"]) == ("Atoll's Mana: 2 → 5", "")
    assert "has moved to" in report.json["notes"][0]


def lagging(request):
    """The history without its newest edit."""
    if "rvlimit" in request.form:
        reply = request.wiki.rival.call(**request.form)
        del reply["query"]["pages"][0]["revisions"][0]
        return as_json(reply)
    return None


def test_a_history_that_lags_is_said_and_loses_no_alert(sea, proxy):
    sea.configure(watch=True)
    sea.run("tick --yes")
    set_mana(sea, "lots")
    proxy.at(1, lagging, onwards=True)
    assert "does not show its latest edit" in sea.run("changes").said
    assert "does not show its latest edit" in sea.run("blame Tides", code=1).said
    assert "lots" not in sea.run("tick --yes").said
    proxy.mend()
    assert "lots" in sea.run("tick --yes").said


@pytest.mark.parametrize(
    "command", ["changes", "blame Weather", "verify Ruleset.wiki --revision 1"]
)
def test_a_folder_has_no_history(game, command):
    assert "has no history" in game.run(command, code=2).said


def test_validate_names_the_edit_since_which_an_error_has_stood(sea):
    set_mana(sea, "lots")
    set_mana(sea, 3)
    culprit = set_mana(sea, "lots")
    for value in range(12):
        set_mana(sea, value, "Skerry")
    [error] = sea.run("validate --json", code=3).json["findings"]
    assert (error["origin"]["revision"], error["origin"]["user"]) == (culprit, "Rival")
    assert f"revision {culprit}" in sea.run("validate", code=3).said


def test_a_new_column_is_shown_with_its_values(sea):
    sea.write("tracker", "{|\n! Island !! Mana\n|-\n| Atoll || 2\n|}")
    since = latest(sea)
    sea.write("tracker", "{|\n! Island !! Mana !! Pearls\n|-\n| Atoll || 2 || 9\n|}")
    [change] = sea.run(f"changes --since {since} --json").json["changes"]
    assert change["cells"] == ["Added the column Pearls", "Atoll's Pearls: 9"]


def enacted(game, text=ADDED, mana=5, summary="Enact Slack Water"):
    return [edit(game, "ruleset", "after 6 hours.", text, summary), set_mana(game, mana)]


def verified(game, revisions, *more, code):
    numbers = "".join(f" --revision {each}" for each in revisions)
    found = game.run(f"verify slack.txt --json{numbers}", *more, code=code).json["differences"]
    return [(each["kind"], each["place"], each["expected"], each["saved"]) for each in found]


def test_a_right_enactment_over_two_edits_with_others_between_and_after(sea, proxy):
    first = edit(sea, "ruleset", "after 6 hours.", ADDED)
    set_mana(sea, 10)
    second = set_mana(sea, 13)
    edit(sea, "ruleset", "2 days", "9 days")
    assert verified(sea, [first, second], code=0) == []
    assert (
        "agrees" in sea.run(f"verify slack.txt --revision {first} --revision {second} --yes").said
    )
    assert set(proxy.actions) == {"query"}


@pytest.mark.parametrize(
    ("old", "new", "kind", "code"),
    [
        (" A stranded boat waits 2 days.", "", "missing", 3),
        ("2 days", "3 days", "different", 3),
        ("2 days.", "2 days. It then sinks.", "extra", 3),
        ("no warning", "a warning", "different", 3),
        ("recieve", "receive", "typo", 0),
        ("stranded", "''stranded''", "markup", 0),
    ],
)
def test_each_kind_of_difference(sea, old, new, kind, code):
    revisions = enacted(sea, ADDED.replace(old, new))
    assert [each[:2] for each in verified(sea, revisions, code=code)] == [(kind, "Tides")]


def test_the_half_that_was_not_named_is_missing_and_pointed_to(sea):
    first, second = enacted(sea)
    assert verified(sea, [first], code=3) == [("different", "Atoll's Mana", "5", "2")]
    both = f"check with --revision {first} --revision {second}."
    assert both in sea.run("verify slack.txt", code=3).said


def test_an_earlier_half_is_pointed_to_in_the_correction_too(sea):
    first = set_mana(sea, 5)
    second = edit(sea, "ruleset", "after 6 hours.", ADDED)
    verified(sea, [second], "--out", "fix.json", code=3)
    both = f"check with --revision {first} --revision {second}."
    assert both in sea.run("apply fix.json --dry-run").said


def test_a_difference_is_explained_by_a_skipped_step_or_a_logged_save(sea):
    sea.run("enact slack.txt --yes")
    said = sea.run("verify slack.txt --skip 2", code=3).said
    assert "Step 2 was skipped" in said
    assert "`wikisync log 1`" in said


def test_the_edits_are_found_by_their_summaries(sea):
    assert "--revision" in sea.run("verify slack.txt", code=2).said
    edit(sea, "ruleset", "comes in", "rolls in", "Enact “Slack Water II”")
    sea.run("enact slack.txt --yes")
    assert len(sea.run("verify slack.txt --json").json["revisions"]) == 2
    assert "no revision 99999" in sea.run("verify slack.txt --revision 99999", code=2).said


def test_the_correction_keeps_mended_typos_and_later_edits(sea):
    revisions = enacted(sea, ADDED.replace("2 days", "3 days").replace("recieve", "receive"), 6)
    edit(sea, "ruleset", "comes in", "rolls in")
    verified(sea, revisions, "--out", "fix.json", code=3)
    assert sea.row("Atoll")["Mana"] == "6"
    sea.run("apply fix.json --yes")
    assert sea.row("Atoll")["Mana"] == "5"
    assert "rolls in" in sea.read("ruleset")
    assert ADDED.replace("recieve", "receive") in sea.read("ruleset")
    again = sea.run("verify slack.txt --revision {} --revision {}".format(*revisions), code=3).said
    assert again.endswith("put it right.")
    assert "corrected since" in sea.run(f"verify slack.txt --revision {revisions[0]}", code=3).said
    flags = again.split("corrected since. Check that with ")[1].split(".")[0]
    assert "agrees" in sea.run(f"verify slack.txt {flags}").said


def test_a_correction_that_was_undone_is_offered_again(sea):
    revisions = enacted(sea, ADDED.replace("2 days", "3 days"))
    verified(sea, revisions, "--out", "fix.json", code=3)
    sea.run("apply fix.json --yes")
    verified(sea, revisions, "--out", "second.json", code=3)
    assert not (sea.folder / "second.json").exists()

    sea.run("undo --yes")

    verified(sea, revisions, "--out", "second.json", code=3)
    assert (sea.folder / "second.json").exists()


def test_an_edit_for_another_proposal_is_not_taken_for_half_of_this_one(sea):
    other = edit(sea, "ruleset", "comes in", "rolls in", "Enact “Rollers”")
    wrong = edit(sea, "ruleset", "after 6 hours.", ADDED.replace("2 days", "3 days"))
    said = sea.run(f"verify slack.txt --revision {wrong}", code=3).said
    assert f"also made revision {other} " not in said


def test_a_misspelt_filter_is_pointed_out(sea):
    edit(sea, "ruleset", "comes in", "rolls in")
    assert "Did you mean “Tides”?" in sea.run("changes --rule Tydes").said
    assert "Did you mean “Rival”?" in sea.run("changes --player rivl").said


def test_questions_are_answered_as_in_enact(sea):
    revisions = enacted(sea)
    (sea.folder / "slack.txt").write_text(PROPOSAL.replace("“Tides”", "“Tydes”"), "utf-8")
    assert "Did you mean “Tides”" in sea.run("verify slack.txt", code=3).said
    assert verified(sea, revisions, "--as", "1=Tides", code=0) == []


def test_blame_follows_moves_renames_markup_and_reverts(sea, proxy):
    moved = edit(sea, "ruleset", "== Tides ==", "== Moon ==\nThe moon pulls.\n\n== Tides ==")
    seven = edit(sea, "ruleset", "6 hours", "7 hours", "Longer", by="gaia")
    edit(
        sea,
        "ruleset",
        "== Moon ==\nThe moon pulls.\n\n== Tides ==\n",
        "== Ebb ==\nThe moon pulls. ",
    )
    edit(sea, "ruleset", "The sea comes in", "The '''sea''' comes in")
    whole = sea.read("ruleset")
    sea.write("ruleset", "Gone!")
    sea.write("ruleset", whole)
    restored = latest(sea, "ruleset")
    found = sea.run("blame Ebb --json").json["sentences"]
    assert [(each["text"], each["revision"], each["restored"]) for each in found] == [
        ("The moon pulls.", moved, restored),
        ("The sea comes in.", sea.start_revision, restored),
        ("It goes out after 7 hours.", seven, restored),
    ]
    proxy.mend()
    assert f"revision {seven}, restored in {restored}: Longer" in sea.run("blame ebb").said
    assert len(proxy.requests) == 2
    assert "changes --page" in sea.run("blame", sea.titles["tracker"], code=2).said
    assert "Did you mean “Ebb”" in sea.run("blame Ebbs", code=2).said


def test_a_sentence_that_another_rule_also_has_is_new_here(sea):
    copied = edit(sea, "ruleset", "== Tides ==", "== Surf ==\nThe sea comes in.\n\n== Tides ==")
    assert [each.revision for each in wikisync.blame(sea.session(), "Surf").sentences] == [copied]


def test_a_long_history_is_read_in_batches_and_a_damaged_cache_is_none(sea, monkeypatch):
    monkeypatch.setattr("wikisync.wiki.archive.MOST_LISTED", 3)
    monkeypatch.setattr("wikisync.commands.blaming._LISTED_AT_FIRST", 2)
    for hours in range(6, 13):
        edit(sea, "ruleset", f"after {hours} hours", f"after {hours + 1} hours")
    for _ in range(3):
        sentences = wikisync.blame(sea.session(), "Tides").sentences
        assert [x.revision for x in sentences] == [sea.start_revision, latest(sea, "ruleset")]
    (sea.folder / "state" / "revisions.sqlite3").write_text("rubbish" * 99)
    assert wikisync.blame(sea.session(), "Tides").sentences == sentences


def test_watch_reports_a_bad_edit_once_and_reverts_nothing(sea, proxy):
    sea.configure(watch=True)
    assert not sea.run("tick --yes").output
    assert len(proxy.requests) == 1
    set_mana(sea, 99)
    bad = set_mana(sea, "lots")
    assert f"revision {bad}" in sea.run("tick --dry-run").said
    proxy.mend()
    proxy.at(2, instead(UNAVAILABLE), onwards=True)
    assert "could not be watched" in sea.run("tick --yes").said
    proxy.mend()
    [alert] = sea.run("tick --yes --json").json["alerts"]
    assert "Rival's edit" in alert
    assert "Atoll's Mana: 99 → lots" in alert
    proxy.mend()
    assert not sea.run("tick --yes").output
    assert (len(proxy.requests), sea.row("Atoll")["Mana"]) == (1, "lots")


def test_the_first_watch_reports_what_stands(sea):
    set_mana(sea, "lots")
    sea.configure(watch=True)
    assert "lots" in sea.run("tick --yes").said
    assert not sea.run("tick --yes").output


def test_in_the_browser(sea):
    set_mana(sea, 40)
    edit(sea, "ruleset", "6 hours", "7 hours", "<script>alert(1)</script>")
    gaia = Visitor(sea).get("/history?variable=Mana")
    assert "Atoll's Mana: 2 → 40" in gaia.text(".edit")
    assert "<script>alert" not in gaia.html
    assert gaia.soup.select(".charts svg")[0]["aria-label"] == "Atoll’s Mana: 2, 40"
    link = gaia.get("/pages").soup.select_one("[aria-label='Who wrote Tides']")
    assert f"revision {sea.start_revision}" in gaia.get(link["href"]).text(".authored")
    assert "an age like" in gaia.get("/history?since=lately").text()
