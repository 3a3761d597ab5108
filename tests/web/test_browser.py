"""Gaia at work: Chromium, through a `wikisync serve` process, on a real MediaWiki."""

from contextlib import ExitStack

import pytest
from browsing import PROPOSAL, Tab, chromium, serving
from games import FolderGame, with_commitments
from playwright.sync_api import expect

from wikisync.plan.rule_diff import unified

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
BLOG_HTML = (
    "<h3>Proposal: Tides</h3><p>Add a rule called Tides:</p><blockquote><p>The sea <b>rises</b>:"
    "</p><ul><li>at dawn</li><li>at dusk</li></ul></blockquote><p><i>Wet!</i></p>"
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    host = FolderGame(tmp_path_factory.mktemp("served"))
    with serving(host) as address:
        yield host, address


@pytest.fixture
def open_tab(browser, server, wiki_game):
    """The fixture's end fails the test for any fault that the tab noted."""
    host, address = server
    # The server reads its config for each request, so one process can serve each test's own game.
    password = {"password_file": str(wiki_game.folder / "password.txt")}
    host.configure(
        wiki=wiki_game.config["wiki"] | password,
        pages=wiki_game.titles,
        state_dir=str(wiki_game.folder / "state"),
    )
    with ExitStack() as contexts:
        tabs = []

        def make(**settings):
            context = browser.new_context(
                permissions=["clipboard-read", "clipboard-write"], **settings
            )
            tabs.append(Tab(contexts.enter_context(context).new_page(), address))
            return tabs[-1]

        yield make
        assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def tab(open_tab):
    return open_tab()


def test_a_proposal_is_pasted_answered_saved_and_undone(tab, wiki_game):
    before = wiki_game.pages
    assert "token" not in tab.page.url
    tab.preview(PROPOSAL)
    assert tab.texts(".tag") == [
        "Left out", "Instruction", "Inserted text", "Instruction", "Condition", "Needs an answer",
        "Likeliest",
    ]  # fmt: skip
    assert "no rule called “Wether”" in tab.text(".asking")
    assert tab.button("Save").count() == 0

    tab.press("Use “Weather”")
    assert tab.texts("mark.condition") == ["If the Weather is Fog"]
    assert tab.texts("td.changed ins") == ["3", "5", "1"]
    tab.page.locator(".step").get_by_role("link", name="Turns").click()
    assert (tab.texts(":target del"), tab.texts(":target ins")) == (["2"], ["3"])
    exact = tab.page.locator(".unified .added").all_text_contents()
    assert len(exact) == 5
    assert wiki_game.pages == before

    tab.save()
    saved, earlier = ("\n".join(x.values()).split("\n") for x in (wiki_game.pages, before))
    assert sorted(f"+{line}" for line in saved if line not in earlier) == sorted(exact)
    assert "one of Calm, Fog, Squall or Gale" in wiki_game.read("ruleset")

    tab.go("Log")
    tab.press("Preview undo")
    assert "Undo: Enact “Rising Pressure”" in tab.text("h1")
    tab.save()
    assert wiki_game.pages == before


def test_a_suggestion_is_one_click_and_any_step_can_be_overruled(tab, wiki_game):
    tab.preview("Repeal the tiresome rule Life.\n\nRepeal Weather.\n\nI think this could be fun.")

    expect(tab.page.locator(".offer").first).to_contain_text("Repealed “Life”")
    tab.page.locator(".offer .primary").click()
    expect(tab.page.locator(".verdict .left-out li")).to_have_text(["I think this could be fun."])
    tab.page.get_by_label("Overrule step 2").click()
    tab.page.locator("#step-1").get_by_role("button", name="Leave it out").click()
    expect(tab.page.locator(".verdict .left-out")).to_contain_text("Repeal Weather.")
    tab.save()

    assert "== Life ==" not in wiki_game.read("ruleset")
    assert "== Weather ==" in wiki_game.read("ruleset")


def test_a_paste_keeps_the_blogs_formatting_until_it_is_replaced(tab, wiki_game):
    kept = tab.page.locator("#formatting-kept")
    tab.go("Proposal")
    tab.paste_from_page(BLOG_HTML)
    expect(kept).to_be_visible()
    pasted = tab.box.input_value()
    assert "The sea rises:" in pasted
    tab.press("Preview")
    tab.page.go_back()
    expect(tab.box).to_have_value(pasted)
    expect(kept).to_be_visible()
    tab.press("Preview")
    tab.go("Edit")
    expect(kept).to_be_visible()
    tab.press("Preview")
    assert tab.texts(".line.added b") == ["rises"]
    assert tab.texts(".step.remark p.reading") == ["Wet!"]
    tab.save()
    assert "== Tides ==\nThe sea '''rises''':\n\n* at dawn\n* at dusk\n" in wiki_game.read(
        "ruleset"
    )

    tab.go("Proposal")
    tab.paste_from_page(BLOG_HTML)
    expect(kept).to_be_visible()
    tab.box.fill("Repeal the rule Glossary.")
    expect(tab.page.locator("#formatting-dropped")).to_be_visible()
    tab.press("Preview")
    assert tab.texts(".change h3") == ["Glossary"]


def test_a_paste_is_mended_and_a_step_done_by_hand_and_the_preview_is_saved(tab, wiki_game):
    before = wiki_game.pages
    more = "<p>Repeal the rule Glosary.</p><p>Make the rule Weather more stormy somehow.</p><p><i>"
    tab.go("Proposal")
    tab.paste_from_page(BLOG_HTML.replace("rises", "rizes").replace("<p><i>", more))
    tab.press("Preview")
    tab.page.locator("#question-1 textarea").fill("Half a thought")
    tab.press("Use “Glossary”")
    expect(tab.page.locator("#question-0 textarea")).to_have_value("Half a thought")

    tab.go("Edit")
    start = tab.box.input_value().index("rizes")
    tab.box.evaluate(f"box => box.setSelectionRange({start + 2}, {start + 3})")
    tab.box.press("s")
    tab.press("Preview")
    assert tab.texts(".line.added b") == ["rises"]
    assert tab.page.locator(".asking").count() == 1

    tab.press("Do this step by hand")
    assert "more stormy" in tab.text(".brief")
    tab.page.get_by_label("Another place").select_option(label="Weather")
    tab.press("Keep this, and open it")
    source = tab.page.get_by_label("Wikitext")
    source.fill(source.input_value().replace("or Squall", "or Gale"))
    expect(tab.page.locator("#live-diff ins")).to_have_text(["Gale"])
    tab.press("Preview")
    exact = tab.page.locator(".unified").text_content()
    assert wiki_game.pages == before
    tab.save()

    title, saved = wiki_game.titles["ruleset"], wiki_game.read("ruleset")
    assert exact == "".join(unified(title, before["ruleset"], saved).splitlines())
    assert "The sea '''rises''':\n\n* at dawn" in saved
    assert "or Gale" in saved
    assert "Step 3 done by hand" in wiki_game.wiki.rival.history(title)[0]["comment"]


def test_a_rule_and_several_cells_are_edited_and_the_log_shows_them(tab, wiki_game):
    tab.go("Pages")
    tab.press("Edit Weather")
    source = tab.page.get_by_label("Wikitext")
    source.fill(f"{source.input_value()} {SCRIPT}")
    expect(tab.page.locator("#live-diff")).to_contain_text(SCRIPT)
    tab.page.get_by_label("Summary").fill("An odd sky")
    tab.press("Preview")
    assert "Edit “Weather”" in tab.text("main")
    tab.save()
    tab.go("Game")
    tab.press("Edit the tracker")
    weather = tab.page.get_by_label("Weather", exact=True)
    assert weather.locator("option").all_inner_texts() == ["Calm", "Fog", "Squall"]
    weather.select_option("Calm")
    tab.page.get_by_label("Atoll's Mana").fill("lots")
    tab.page.get_by_label("Skerry's Foliage").fill("0")
    tab.press("Preview")
    assert "“lots” is not" in tab.text(".notice.bad")
    tab.press(f"Mend {wiki_game.titles['tracker']}")
    tab.page.get_by_label("Atoll's Mana").fill("8")
    tab.press("Preview")
    tab.save()
    assert (wiki_game.row("Atoll")["Mana"], wiki_game.row("Skerry")["Foliage"]) == ("8", "0")
    assert wiki_game.field("Weather") == "Calm"
    tab.go("Log")
    tab.go("An odd sky (by hand)")
    assert SCRIPT in tab.text(".line.changed")


def test_a_rule_in_a_preview_is_mended_and_an_overlap_is_one_click(tab, wiki_game):
    tab.press("Preview push")
    tab.press("Mend Turns")
    source = tab.page.get_by_label("Wikitext")
    source.fill(source.input_value().replace("Roll DICE100.", "Roll DICE50."))
    wiki_game.edit("ruleset", "Roll DICE100.", "Roll DICE90.")
    tab.press("Preview")
    assert "Yours: Roll DICE50. Now: Roll DICE90." in tab.text(".asking").replace("Contain: ", "")
    tab.press("Take “Yours”")
    tab.save()
    assert "Roll DICE50. If the result is below 4 times" in wiki_game.read("ruleset")


def test_a_rival_edit_stops_the_save_and_a_fresh_preview_keeps_the_answers(tab, wiki_game):
    tab.preview(PROPOSAL)
    tab.press("Use “Weather”")
    wiki_game.edit("ruleset", "a small archipelago", "a vast archipelago")
    rivals = wiki_game.pages

    tab.press("Save")
    assert "changed after this plan was made. Edited by Rival." in tab.text("[role=alert]")
    assert "The Game: changed" in tab.text("[role=alert] li")
    tab.page.get_by_text("Their exact wikitext").click()
    assert "a vast archipelago" in tab.text("[role=alert] .added")
    assert tab.button("Save").count() == 0
    assert wiki_game.pages == rivals

    tab.press("Preview afresh")
    tab.save()
    assert "a vast archipelago" in wiki_game.read("ruleset")
    assert "Squall or Gale" in wiki_game.read("ruleset")


def test_a_script_in_a_rule_a_cell_or_a_proposal_stays_text(tab, wiki_game):
    def shows_it_as_text(selector):
        assert "alert(1)" in tab.text(selector)
        assert tab.page.locator("main script, main img").count() == 0

    wiki_game.set_by_hand("Atoll", Terrain_Dice=f"<nowiki>{SCRIPT}</nowiki>")
    wiki_game.edit("ruleset", "The Weather is one of", f"{SCRIPT} The Weather is one of")
    tab.page.reload()
    shows_it_as_text("tbody")
    tab.preview(
        f"Proposal: {SCRIPT}\n\nIn the rule Weather, replace “Squall” with “Gale”.\n\n"
        f"Increase Atoll's Mana by 1.\n\nAdd a rule called Odd:\n\n</textarea>'''{SCRIPT}'''"
    )
    for selector in ("h1", "blockquote", ".line.changed", ".line.added", "tbody"):
        shows_it_as_text(selector)
    assert SCRIPT in tab.text(".line.changed")
    tab.save()
    tab.go("Log")
    shows_it_as_text(".entry")


def test_a_round_of_commitments_from_entry_to_the_post(tab, wiki_game):
    with_commitments(wiki_game)
    wiki_game.run("turn initiate Atoll --dice Green --shift up --yes")
    wiki_game.run("turn initiate Tombolo --dice Blue --shift up --yes")
    adjustment = "add 1 Land to Brown"
    tab.go("Turns")
    assert "Awaited: Skerry." in tab.text()
    form = tab.page.locator("main > form")
    expect(form.get_by_label("Brown", exact=True)).to_be_hidden()
    form.get_by_label("Island").select_option("Skerry")
    form.get_by_label("Brown", exact=True).check()
    form.get_by_label("Shift").first.select_option("zero")
    form.locator("[name=adjust]").fill("add 1 Land to Purple")
    tab.press("Preview the commitment")
    assert "no Purple die" in tab.text("[role=alert]")
    form.locator("[name=adjust]").fill(adjustment)
    tab.press("Preview the commitment")
    assert "every Island has committed" in tab.text()
    assert adjustment not in tab.page.content()
    tab.save()
    assert wiki_game.row("Skerry")["Turn Tracker"] == "LOCKED"
    for name in ("Turns", "Log", "Game"):
        tab.go(name)
        assert adjustment not in tab.page.content()

    tab.press("Preview the announcement of the Resolution Phase")
    tab.save()
    tab.go("Turns")
    tab.press("Resolve Skerry")
    post = tab.page.locator(".post pre").text_content()
    tab.save()
    row = wiki_game.row("Skerry")
    assert (row["Turn Tracker"], row["Pressure"], row["Mana"]) == ("X", "0", "2")
    tab.button("Copy").click()
    expect(tab.button("Copied")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == post


def test_a_proposal_is_enacted_by_keyboard_alone(tab, wiki_game):
    tab.enter("Proposal")
    expect(tab.box).to_be_focused()
    tab.page.keyboard.insert_text(PROPOSAL)
    for name in ("Preview", "Use “Weather”"):
        tab.enter(name)
    expect(tab.page.locator(".verdict > p")).to_be_focused()
    assert tab.page.evaluate("scrollY") == 0
    assert tab.enter("Save") <= 3
    assert "Squall or Gale" in wiki_game.read("ruleset")


def test_a_proposal_is_enacted_without_scripts(open_tab, wiki_game):
    tab = open_tab(java_script_enabled=False)
    tab.go("Proposal")
    tab.box.fill("Repeal the rule Glossary.")
    tab.press("Preview")
    tab.save()
    assert "== Glossary ==" not in wiki_game.read("ruleset")


def test_no_page_scrolls_sideways_on_a_phone_in_the_dark(open_tab, wiki_game):
    tab = open_tab(viewport={"width": 320, "height": 640}, color_scheme="dark")
    long = "Long" * 40

    def fits():
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= 320, tab.page.url

    paper = tab.page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, paper[4:-1].split(","))) < 60
    tab.preview(f"{PROPOSAL}\nAdd a rule called PUSH: {long}:\n\nThe sea is {long}.")
    fits()
    tab.press("Use “Weather”")
    fits()
    assert tab.page.locator("thead th:visible").all_inner_texts() == ["Island", "Mana"]
    wiki_game.set_by_hand("Atoll", Terrain_Dice=long)
    tab.press("Save")
    fits()
    tab.press("Preview afresh")
    tab.save()
    fits()
    for name in ("Game", "Pages", "Proposal", "Turns", "Actions", "Log"):
        tab.go(name)
        fits()


def test_a_long_name_leaves_room_for_the_values_on_a_phone(open_tab, wiki_game):
    wiki_game.edit("tracker", "Tombolo", "Tombolo" * 9)
    tab = open_tab(viewport={"width": 360, "height": 640})
    assert tab.page.locator("tbody th").first.bounding_box()["width"] < 180


def test_an_exported_preview_looks_right_with_nothing_fetched(browser, game):
    game.enact(PROPOSAL, "--as", "4=Weather", "--html", "preview.html")
    address = (game.folder / "preview.html").as_uri()
    with browser.new_page() as page:
        tab = Tab(page, address)
        expect(page.locator(".plan")).to_have_css("display", "grid")
        assert tab.texts("td.changed ins") == ["3", "5", "1"]
        assert tab.faults == []


def test_a_rule_shows_who_wrote_each_sentence(tab, wiki_game):
    wiki_game.edit("ruleset", "Roll DICE100.", "Roll DICE90.")
    tab.go("Pages")
    tab.page.locator(".change", has_text="Roll DICE90.").get_by_role(
        "link", name="Who wrote"
    ).click()
    rule = tab.page.locator(":target")
    expect(rule).to_contain_text("Rival")
    expect(rule).to_contain_text("Roll DICE90.")
