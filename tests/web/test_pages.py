"""Each page and form, on a game in a folder."""

import re

import pytest
from browsing import PROPOSAL
from games import FolderGame, with_commitments, with_pool
from visitor import Visitor

from wikisync.web.controls import with_controls
from wikisync.web.previews import KEPT
from wikisync.web.typography import emphasised, prose


@pytest.fixture
def gaia(game):
    return Visitor(game)


# The front page


def test_the_front_page_shows_the_game(gaia):
    assert gaia.text(".facts dd") == "2 Fog"
    assert gaia.text(".chips li") == "Skerry Tombolo"
    assert gaia.text(".plain li") == "PUSH: Volcano Season DELAY: Lighthouses"
    assert "Nothing is due" in gaia.text()
    assert gaia.text(".pictured") == "1,3 4,2,6 7 4"
    top, middle, bottom = (float(x["width"]) for x in gaia.soup.select(".profile")[1])
    assert middle < top < bottom


def test_what_is_due_is_one_click_from_its_preview(game, gaia):
    for name in ("Skerry", "Tombolo"):
        game.set_by_hand(name, Turn_Tracker="x")
    gaia.get("/").press("Preview Generate Time")
    post = gaia.text(".post pre")
    assert "Round 3" in post
    assert game.field("Round") == "2"
    gaia.save()
    assert game.field("Round") == "3"
    assert gaia.get("/log").text(".post pre") == post


def test_a_delay_leads_to_a_sync(game, gaia):
    gaia.press("Preview delay").save().get("/").press("Preview sync")
    assert gaia.text("thead ins") == "Beacon"
    gaia.save()
    assert game.row("Atoll")["Beacon"] == "Dark"


def test_a_broken_tracker_is_shown_with_its_findings(game, gaia):
    game.set_by_hand("Atoll", Topology="steep")
    game.edit("tracker", "|| Blue", "|| Blue || extra")
    gaia.get("/")
    assert "extra" in gaia.text("tbody")
    assert "steep" in gaia.text(".notice.bad")


@pytest.mark.parametrize("path", ["/", "/proposal", "/turns", "/actions", "/log"])
@pytest.mark.parametrize("tracker", [None, "Nothing is tracked."])
def test_pages_open_in_a_game_with_no_table(tmp_path, path, tracker):
    gaia = Visitor(FolderGame(tmp_path, tracker=tracker)).get(path)
    assert gaia.code == 200


# Previews


def test_each_step_and_its_change_link_to_each_other(gaia):
    gaia.press("Preview push")
    for step in gaia.soup.select(".step"):
        [link] = step.select(".targets a")
        assert gaia.soup.select(f"{link['href']} .sources a[href='#{step['id']}']")
    assert len(gaia.soup.select(".step")) == 5


def test_a_rewording_that_fails_is_kept_for_another_try(game, gaia):
    gaia.preview("Frobnicate the rule Glossary.").press("Use this wording", answer="Zap it now.")
    assert gaia.text(".asking textarea") == "Zap it now."
    assert "Type a rewording" in gaia.press("Use this wording", answer=" ").text("[role=alert]")
    gaia.press("Use this wording", answer="Repeal the rule Glossary.").save()
    assert "Glossary" not in game.read("ruleset")


def test_a_near_quotation_can_be_chosen(game, gaia):
    gaia.preview("In the rule Weather, replace “Calm, Fog or Squal, and” with “Calm or Fog, and”.")
    [offer] = [label for label in gaia.buttons() if label.startswith("Use “")]
    assert "Save" in gaia.press(offer).buttons(), gaia.text()


def test_a_skip_can_be_taken_back(gaia):
    gaia.preview(PROPOSAL).press("Skip, to do by hand")
    assert "To do by hand" in gaia.text("h1")
    assert "1 question needs an answer" in gaia.press("Take back").text(".verdict")


def test_a_condition_on_another_proposal_is_answered_in_place_or_as_a_fact(gaia):
    text = "If the proposal “Calm Seas” was enacted, repeal the rule Glossary."
    assert "Nothing to change" in gaia.preview(text).press("No").text(".verdict")
    gaia.preview(text).press("Preview with these", enacted="Calm Seas")
    assert gaia.text(".change header .quiet") == "repealed"


def test_a_validation_error_blocks_the_save_until_it_is_forced(game, gaia):
    gaia.preview("In the rule Weather, replace “Fog” with “Mist”.")
    assert "Validation errors block the save" in gaia.text(".verdict")
    before = game.pages
    gaia.post(f"{gaia.path}/save", gaia.form("Preview afresh")[1])
    assert game.pages == before
    gaia.press("Preview with these", force="on").save()
    assert "Mist" in game.read("ruleset")


def test_save_sends_its_own_plan_and_only_once(game, gaia):
    first = gaia.preview("Increase Atoll's Mana by 1.").form("Save")
    second = gaia.preview("Increase Atoll's Mana by 5.").form("Save")
    for _ in range(2):
        assert "Saved as save 1" in gaia.post(*first).text(".verdict")
    assert "The game has moved on" in gaia.post(*second).text(".verdict")
    assert "Atoll's Mana: 2 → 3" in gaia.text("[role=alert] li")
    assert game.row("Atoll")["Mana"] == "3"


def test_a_preview_that_is_no_longer_kept_saves_nothing(game, gaia):
    oldest = gaia.press("Preview push").form("Save")
    nothing_due = gaia.get("/actions").form("Preview sync")
    for _ in range(KEPT):
        gaia.client.post(nothing_due[0], data=nothing_due[1])
    assert "no longer kept" in gaia.post(*oldest).text()
    assert "PUSH: Volcano" in game.read("ruleset")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"text": " ", "title": "Kept"}, "The proposal is empty"),
        ({"text": "word " * 50_000 + "end"}, "larger than the limit"),
        ({"text": "Repeal Time.", "rolls": "six"}, "should look like DICE100=42"),
        ({"text": "Repeal Time.", "enacted": "A", "failed": "A"}, "as enacted and as failed"),
    ],
)
def test_bad_input_comes_back_with_its_cause(gaia, typed, cause):
    assert cause in gaia.preview(**typed).text("[role=alert]")
    assert gaia.code == 422
    assert {x: gaia.form("Preview")[1][x] for x in typed} == {x: typed[x].strip() for x in typed}


def test_the_actions_page_sets_adds_and_runs(game, gaia):
    gaia.get("/actions").press("Preview the value", row="Atoll", variable="Manna", value="7")
    gaia.press("Use “Mana”").save()
    gaia.get("/actions").press("Preview the row", name="Holm").save()
    assert (game.row("Atoll")["Mana"], game.row("Holm")["Topology"]) == ("7", "4")
    assert [x["value"] for x in gaia.get("/actions").soup.select("#action-list *")] == [
        "Generate Time"
    ]
    gaia.press("Preview the action", action="Generate Time")
    gaia.press("Preview with these", rolls="Weather=Squall").save()
    assert game.field("Weather") == "Squall"


def test_the_log_is_paged(game, gaia, monkeypatch):
    monkeypatch.setattr("wikisync.web.app.LOG_PAGE", 2)
    for value in range(3):
        game.run(f"tracker set Atoll Mana {value + 10} --yes")
    assert len(gaia.get("/log").soup.select(".entry")) == 2
    gaia.get(gaia.soup.find("a", string="Older saves")["href"])
    assert gaia.text(".entry h2") == "Set Atoll's Mana to 10"


def test_an_undo_that_later_edits_prevent_shows_them(game, gaia):
    gaia.preview("Increase Atoll's Mana by 1.").save()
    game.set_by_hand("Atoll", Mana=8)
    gaia.press("Preview undo")
    assert gaia.code == 409
    assert "Now: 8" in gaia.text(".asking")
    gaia.press("Take “Before save 1”").save()
    assert game.row("Atoll")["Mana"] == "2"


# Turns


def test_the_turn_form_asks_for_what_the_live_rules_use(game, gaia):
    def asked():
        return {x["name"] for x in gaia.get("/turns").soup.select(".field [name], .check [name]")}

    plain = {"island", "dice", "shift", "order", "adjust", "deposit"}
    assert asked() == plain
    with_pool(game)
    assert asked() == plain | {"vote", "propagate", "if_white"}
    gaia.press("Preview the turn", island="Skerry", dice="Brown", shift="up", vote="Red")
    assert gaia.text("[role=alert]") == "This turn needs “Propagate”."
    gaia.press("Preview the turn", propagate="Mana").save()
    assert game.row("Skerry")["Pool Dice"] == "Red"


def offered(gaia, selector):
    return [each["value"] for each in gaia.soup.select(selector) if each["value"]]


def test_the_turn_form_offers_only_what_is_legal(gaia):
    gaia.get("/turns")
    assert offered(gaia, "[name=island] option") == ["Skerry", "Tombolo"]
    assert offered(gaia, "[data-for=Skerry] [type=radio]") == ["Brown", "Red"]
    assert {x["name"] for x in gaia.soup.select("[required]")} == {"island", "shift"}


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"dice": "Blue"}, "Skerry has no Blue die"),
        (
            {"dice": "Red", "adjust": "destroy Red", "if_white": "1 Mana"},
            "leave out “Only if White",
        ),
        ({"dice": "Red", "adjust": "paint Red"}, "With “Adjustment”, give one like"),
    ],
)
def test_a_wrong_choice_goes_back_to_the_form(gaia, choices, reason):
    gaia.get("/turns").press("Preview the turn", island="Skerry", shift="up", **choices)
    assert reason in gaia.text("[role=alert]")
    assert gaia.form("Preview the turn")[1]["shift"] == "up"


def test_a_commitment_is_marked_and_is_replaced_only_on_purpose(game, gaia):
    with_commitments(game).run("turn initiate Skerry --dice Brown --shift up --yes")
    assert "Skerry Committed" in gaia.get("/turns").text(".chores")
    assert offered(gaia, "main > form [name=island] option") == ["Atoll", "Tombolo"]
    assert gaia.soup.select_one("details [name=replaces][required]")
    gaia.press("Preview the replacement", island="Skerry", dice=["Brown", "Red"], shift="zero")
    assert "Save" not in gaia.buttons()
    gaia.save("Replace the commitment")
    assert game.session().store.record().secrets()["secret:Skerry"]["dice"] == ["Brown", "Red"]


def test_a_round_that_is_held_up_says_why(game, gaia):
    game.edit("tracker", "|| Green<br>White", "")
    for path in ("/", "/turns"):
        assert "Held up: Atoll's row has 7 cells" in gaia.get(path).text()


def test_a_refusal_is_not_called_a_question(gaia):
    gaia.get("/actions").press("Preview the value", row="Skerry", variable="Mana", value="lots")
    assert "Refused" in gaia.text(".tags")
    assert "answer" not in gaia.text()


@pytest.mark.parametrize("path", ["/", "/proposal", "/turns", "/actions", "/log"])
def test_no_page_speaks_of_a_flag_or_a_command(game, gaia, path):
    game.set_by_hand("Skerry", Mana="lots")
    assert not re.search(r"--\w|wikisync (?:tracker|turn|edit)", gaia.get(path).text())


@pytest.mark.parametrize(
    ("message", "html"),
    [
        ("Run `wikisync tracker sync`.", 'Use <a href="/actions">Preview sync</a>.'),
        ("--roll DICE6=7 is not possible.", "The roll DICE6=7 is not possible."),
        ("“--dice <b>” needs --dice.", "“--dice &lt;b&gt;” needs “Dice”."),
    ],
)
def test_a_message_names_the_control(message, html):
    assert with_controls(message) == html


def test_a_download_has_the_answers_that_were_given(gaia):
    gaia.preview("Repeal the rule Glosary.").press("Use “Glossary”")
    assert "Answers that were given Step 1: Glossary" in gaia.get(f"{gaia.path}/export").text()


def test_no_address_gives_a_commitment_back(game, gaia):
    with_commitments(game)
    secret = "add 1 Land to Brown"
    gaia.get("/turns").press(
        "Preview the commitment", island="Skerry", dice="Brown", shift="up", adjust=secret
    )
    preview = gaia.path
    assert secret not in gaia.html + gaia.save().html
    assert [gaia.get(preview + x).code for x in ("/edit", "/export")] == [404, 404]
    assert secret not in gaia.get("/log").press("Preview undo").html


# Typography


@pytest.mark.parametrize(
    ("wikitext", "html"),
    [
        ("a '''b''' and ''c''.", "a <b>b</b> and <i>c</i>."),
        ("'''''<u>'''''", "<b><i>&lt;u&gt;</i></b>"),
        ("''' between '''", "&#39;&#39;&#39; between &#39;&#39;&#39;"),
        ("<b>{0}</b>", "&lt;b&gt;{0}&lt;/b&gt;"),
    ],
)
def test_only_paired_emphasis_becomes_html(wikitext, html):
    assert emphasised(wikitext) == html


def test_a_message_sets_its_commands_as_code():
    assert prose("Run `a <b>` <i>") == "Run <code>a &lt;b&gt;</code> &lt;i&gt;"
