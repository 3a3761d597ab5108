"""Questions offer their answers, and any step can be overruled."""

import pytest
from games import FolderGame

import wikisync

RULES = """\
= Dynastic Rules =
== Tides ==
The sea may rise. A Boat floats.

A sunk Boat is lost.

== Winds ==
The air may move.
"""
TRACKER = "{|\n! Sailor !! Gold\n|-\n| Ash || 7\n|}\n"
NETS = "Add a rule called “Nets”:\n\nA Sailor may cast a Net.\n\n"
PEARLS = "Each Sailor has a number of Pearls, publicly tracked, which defaults to 0."
CHAT = "I think this could be fun."


@pytest.fixture
def game(tmp_path):
    return FolderGame(tmp_path, RULES, TRACKER)


def asked(game, proposal, *more):
    questions = game.enact(proposal, "--json", *more, code=3).json["questions"]
    assert game.read("ruleset") == RULES
    return questions


def answers(*given):
    return [f"--as={each}" for each in given]


def test_what_is_left_out_is_listed_and_a_marked_remark_is_not(game):
    proposal = f"Repeal Winds.\n\n[ A second try at it. ]\n\n{CHAT} Thanks to Ash for the idea."

    plan = game.enact(proposal, "--json", "--dry-run").json

    assert plan["left_out"] == [CHAT, "Thanks to Ash for the idea."]
    assert (
        f"Left out, as neither an instruction nor text to insert · {CHAT}"
        in game.enact(proposal).said
    )


@pytest.mark.parametrize(
    ("last", "step", "suggested"), [(CHAT, "2", "remark"), ("Each Net costs 2 Gold.", "1a", "text")]
)
def test_under_strict_a_guess_is_a_question(game, last, step, suggested):
    [question] = asked(game, NETS + last, "--strict")
    game.configure(strict=True)

    assert asked(game, NETS + last) == [question]
    assert (question["step"], question["suggested"]) == (step, suggested)
    game.enact(NETS + last, f"--as={step}={suggested}")
    assert (last in game.read("ruleset")) == (suggested == "text")


def test_under_strict_a_post_with_no_guess_needs_no_answer(game):
    game.enact("<p>Repeal Winds.</p><p><em>Nobody was using it.</em></p>", "--strict")

    assert "Winds" not in game.read("ruleset")


def test_an_unread_sentence_names_its_words_and_offers_a_reading_with_its_edit(game):
    proposal = "Repeal the tiresome old rule Winds. In Tides, replace “rise” with “fall”."

    [question] = asked(game, proposal)

    assert question["unread"] == ["tiresome", "old"]
    assert question["offers"][0]["effects"] == ["Repealed “Winds”"]
    game.enact(proposal, f"--as=1={question['suggested']}")
    assert "Winds" not in game.read("ruleset")
    assert "may fall" in game.read("ruleset")


@pytest.mark.parametrize(
    "sentence",
    [
        "Make the rule Winds more stormy somehow.",
        "Add a column called Pearls to the tracker, defaulting to 1.",
        "Ash gains all their Gold.",
    ],
)
def test_nothing_is_suggested_that_leads_nowhere_or_drops_an_effect(game, sentence):
    [question] = asked(game, sentence)

    assert question["suggested"] is None
    assert "1=<a rewording>" in game.enact(sentence, code=3).said


def test_a_value_set_in_a_new_column_is_accounted_for(game):
    plan = game.enact(
        "Add a rule called “Pearls”:\n\n" + PEARLS + "\n\nGive Ash 2 Pearls.", "--json"
    )

    assert plan.json["steps"][-1]["did"] == ["Added the column Pearls", "Ash's Pearls: 0 → 2"]


def test_a_reading_that_drops_a_limit_is_never_suggested(game):
    [question] = asked(game, "Repeal the rule Winds only on Sundays.")

    assert question["suggested"] is None


def test_two_readings_are_both_shown(game):
    proposal = "Repeal Tides and rename Winds to “Air” if Ash's Gold is 0."

    [question] = asked(game, proposal)

    assert [x["effects"] for x in question["offers"]] == [["Repealed “Tides”"], []]
    game.enact(proposal, f"--as=1={question['offers'][0]['answer']}")
    assert "Tides" not in game.read("ruleset")


BOATS = "In Tides, replace “Boat” with “Raft”."


def test_several_places_are_shown_whole_and_all_can_be_chosen(game):
    [question] = asked(game, BOATS)

    assert [x["label"] for x in question["offers"]] == [
        "In “Tides”: A «Boat» floats.", "In “Tides”: A sunk «Boat» is lost.", "All 2",
    ]  # fmt: skip
    game.enact(BOATS, "--as=1=all")
    assert game.read("ruleset") == RULES.replace("Boat", "Raft")


def test_the_second_stays_with_the_text_that_was_chosen(game):
    session = game.session()
    [question] = wikisync.enact(session, BOATS).questions
    options = wikisync.Options().answering(question, "second")
    game.edit("ruleset", "The sea", "A Boat leaks. The sea")

    [edit] = wikisync.enact(session, BOATS, options).edits

    assert edit.text == game.read("ruleset").replace("sunk Boat", "sunk Raft")
    game.write("ruleset", RULES.replace("A sunk Boat is lost.", "All is lost."))
    assert "has changed" in wikisync.enact(session, BOATS, options).questions[0].reason


def test_planning_again_after_a_rival_edit_keeps_the_place_too(game, monkeypatch):
    save = wikisync.Session._save

    def after_a_rival(session, plan):
        monkeypatch.undo()
        game.edit("ruleset", "The sea", "A Boat leaks. The sea")
        return save(session, plan)

    monkeypatch.setattr(wikisync.Session, "_save", after_a_rival)

    assert "Planning again" in game.enact(BOATS, "--as=1=second").said
    assert "A Boat floats.\n\nA sunk Raft" in game.read("ruleset")


@pytest.mark.parametrize(
    ("last", "given", "is_inserted", "has_winds"),
    [
        (CHAT, ["2=text"], True, True),
        (CHAT, ["2=text", "2=remark"], False, True),
        (CHAT, ["2=Repeal Winds."], False, False),
        ("Each Net costs 2 Gold.", ["1a=remark"], False, True),
        ("Repeal Winds.", ["2=text"], True, True),
        ("Repeal Winds.", ["2=remark"], False, True),
        ("Repeal Winds.", ["2=remark", "2=instruction"], False, False),
        ("Repeal Winds.", ["2=Repeal Tides.", "2=skip", "2=Repeal the rule Winds."], False, False),
    ],
)
def test_any_step_can_be_overruled_and_the_latest_answer_wins(
    game, last, given, is_inserted, has_winds
):
    game.enact(NETS + last, *answers(*given))

    ruleset = game.read("ruleset")
    assert (last in ruleset, "== Winds" in ruleset) == (is_inserted, has_winds)
    assert "== Tides" in ruleset


@pytest.mark.parametrize(
    ("rewording", "text"),
    [
        ("Add a rule called “Seines”:", "A Sailor may cast a Net.\n\nEach Net costs 2 Gold."),
        ("Add a rule called “Seines”: Seines are big.", "Seines are big."),
        (
            "Add a rule called “Seines”:\n\nSeines are big.\n\nI mean it.",
            "Seines are big.\n\nI mean it.",
        ),
    ],
)
def test_a_rewording_keeps_the_steps_text_or_replaces_it_whole(game, rewording, text):
    game.enact(NETS + "Each Net costs 2 Gold.", f"--as=1={rewording}")

    assert game.read("ruleset") == f"{RULES}\n== Seines ==\n{text}\n"


def test_an_answer_about_a_proposal_holds_wherever_it_is_named(game):
    proposal = "If “Red Sky” passed, repeal Tides.\n\nIf Proposal: Red Sky failed, repeal Winds."

    assert [x["step"] for x in asked(game, proposal)] == ["1"]
    game.enact(proposal, "--as=1=yes", "--as=2=yes")

    assert "== Tides" in game.read("ruleset")
    assert "== Winds" not in game.read("ruleset")


@pytest.mark.parametrize("given", [["1=yes"], ["1=yes", "2=yes"], ["1=no", "1=yes"]])
def test_otherwise_follows_its_if(game, given):
    proposal = "If most voters agree, repeal Tides.\n\nOtherwise, repeal Winds."

    assert [x["step"] for x in asked(game, proposal, "--as=2=yes")] == ["1"]
    game.enact(proposal, *answers(*given))

    assert "== Tides" not in game.read("ruleset")
    assert "== Winds" in game.read("ruleset")


@pytest.mark.parametrize(
    "again", ["Give Ash 1 Gold.", "Proposal: Alms\n\nGive Ash one Gold."], ids=["text", "title"]
)
def test_a_proposal_in_the_log_is_a_question_whatever_has_changed(game, again):
    game.enact("Proposal: Alms\n\nGive Ash 1 Gold.")
    game.set_by_hand("Ash", Gold=3)

    assert "enacted already" in asked(game, again)[0]["reason"]
    game.enact(again, "--as=0=again")
    assert game.row("Ash")["Gold"] == "4"


def test_a_step_that_ends_in_a_question_leaves_nothing_half_done(game):
    plan = game.enact("Repeal Winds and rename Tydes to “Seas”.", "--json", code=3).json

    assert plan["pages"] == []
    assert plan["questions"][0]["suggested"] == "Tides"


@pytest.mark.parametrize(
    ("tracker", "proposal", "was", "becomes"),
    [
        ("|-\n| Ash || <s>3</s> 4", "Give Ash 1 Gold.", "4", "5"),
        ("|-\n| Ash || Coin, Bar, Coin", "Remove Coin from Ash's Gold.", "Coin, Bar, Coin", "Bar"),
        (
            "|-\n| Ash || Coin, Bar",
            "Set Ash's Gold to the number of Bar in their Gold, times 5.",
            "Coin, Bar",
            "5",
        ),
        (
            "|-\n| Ash || 1\n|}\n== Bank ==\n{|\n! Sailor !! Gold\n|-\n| Ash || 2",
            "Set the Gold of Ash in Bank to 9.",
            "2",
            "9",
        ),
    ],
)
def test_cells_that_hold_more_than_a_value_or_share_a_row_name(
    game, tracker, proposal, was, becomes
):
    page = f"{{|\n! Sailor !! Gold\n{tracker}\n|}}\n"
    game.write("tracker", page)

    game.enact(proposal, "--force")

    assert game.read("tracker") == page.replace(was, becomes)


@pytest.mark.parametrize(
    ("line", "becomes"),
    [
        ("See the [[Quay]] page.", "See the [[Pier]] page."),
        ("Moor at a [[Quay]].", "Moor at a [[Quay|Pier]]."),
    ],
)
def test_only_a_link_that_names_a_page_leads_to_the_new_name(game, line, becomes):
    game.edit("ruleset", "The air may move.", line)

    game.enact("Replace “Quay” with “Pier”.")

    assert becomes in game.read("ruleset")


@pytest.mark.parametrize("has_column", [True, False])
def test_a_column_that_outlives_its_rule_is_pointed_out(game, has_column):
    game.enact("Add a rule called “Pearls”:\n\n" + PEARLS)
    if has_column:
        game.run("tracker sync --yes --as 0.1=new")

    for result in game.run("undo 1 --dry-run"), game.enact("Repeal the rule Pearls."):
        assert ("No rule now declares Pearls." in result.said) == has_column


def test_more_quotations_after_a_described_part_are_asked_about(game):
    game.enact("Add a rule called “Flags”:\n\n* A red one\n* A blue one\n* A green one")
    sentence = "In Flags, remove the bullet points containing “red” and “green”."

    [question] = game.enact(sentence, "--json", code=3).json["questions"]
    game.enact(sentence, "--as", f"1={question['suggested']}")
    assert game.read("ruleset").endswith("== Flags ==\n* A blue one\n")


@pytest.mark.parametrize(
    ("answer", "added"), [("bullet", "\n* It is green."), ("paragraph", "\n\nIt is green.")]
)
def test_a_line_for_a_rule_that_is_only_a_list_is_asked_about(game, answer, added):
    game.enact("Add a rule called “Flags”:\n\n* It is red.\n* It is blue.")
    proposal = "Add the following to Flags:\n\nIt is green."

    [question] = game.enact(proposal, "--json", code=3).json["questions"]
    game.enact(proposal, f"--as=1={answer}")

    assert question["suggested"] == "bullet"
    assert f"* It is blue.{added}" in game.read("ruleset")


def test_an_unread_sentence_about_two_rows_is_not_suggested_to_be_a_remark(tmp_path):
    game = FolderGame(tmp_path, RULES, TRACKER.replace("|}", "|-\n| Birch || 2\n|}"))

    [question] = asked(game, "Birch surrenders their Lantern to Ash.")

    assert not question["suggested"]


def test_the_word_sub_is_no_part_of_a_title(game):
    game.enact("Add a High Gales Sub rule to Winds:\n\nA Gale may blow for days.")

    assert "=== High Gales ===" in game.read("ruleset")


@pytest.mark.parametrize("rest", ["; failing which, frob it", ", or else frob it"])
def test_an_unread_sentence_is_not_dropped_if_it_may_say_what_to_do_otherwise(game, rest):
    assert asked(game, f"If there is a rule called “Nets”, repeal Winds{rest}.")


@pytest.mark.parametrize(
    "sentence", ["Give it to Ash.", "Take 1 Gold from Ash and give it to every Sailor."]
)
def test_only_what_was_taken_can_be_handed_on_and_only_once(game, sentence):
    assert asked(game, sentence)


def test_no_reading_is_suggested_that_passes_over_what_narrows_its_target(game):
    [question] = asked(game, "Remove the adverbs from the first sentence of Winds.")

    assert question["suggested"] is None


def test_a_bullet_that_is_dropped_by_its_first_words_goes_whole(game):
    game.enact("Add a rule called “Flags”:\n\n* Red Flag, for danger\n* Blue Flag, for calm")
    game.enact("Remove “Red Flag” from the list in Flags.")

    assert game.read("ruleset").endswith("== Flags ==\n* Blue Flag, for calm\n")


@pytest.mark.parametrize("entry", ["* '''Gale''': {}", "; Gale\n: {}", "; Gale : {}"])
def test_a_new_definition_is_likeliest_to_keep_its_term(game, entry):
    game.edit("ruleset", "== Winds ==", f"== Terms ==\n{entry.format('A wind.')}\n== Winds ==")
    sentence = "In Terms, change the definition of Gale to “Any storm.”"

    [question] = game.enact(sentence, "--json", code=3).json["questions"]
    game.enact(sentence, "--as", f"1={question['suggested']}")
    assert f"== Terms ==\n{entry.format('Any storm.')}\n" in game.read("ruleset")


def test_it_is_asked_about_after_one_verb_has_acted_on_two_rules(game):
    game.enact("Add a rule called “Flags”:\n\nFlags fly.")
    moving = "Move the rules “Flags” and “Winds” to the top of the Dynastic Rules"

    result = game.enact(f"{moving}, and rename it “Air”.", "--json", code=3)
    assert sorted(result.json["questions"][0]["near"]) == ["Flags", "Winds"]


def test_a_sentence_is_added_to_both_of_two_rules(game):
    game.enact("Add a rule called “Flags”:\n\nFlags fly.")
    game.enact("Add the sentence “So be it.” to the end of both “Flags” and “Winds”.")

    assert game.read("ruleset").count("So be it.") == 2


@pytest.mark.parametrize("new", ["The sea may rise", "sea may rise"])
def test_a_replacement_that_is_on_the_page_already_is_asked_about_as_such(game, new):
    proposal = f"In the rule Tides, replace “The sea may fall” with “{new}”."
    [question] = game.enact(proposal, "--json", code=3).json["questions"]
    assert question["reason"].endswith("is there already. Was this enacted before?")
    assert question["suggested"] is None
    assert not any(new in each for each in question["near"])
    assert "Nothing to change" in game.enact(proposal, "--as", "1=remark").said


def test_leaving_out_is_not_suggested_for_what_may_well_change_a_value(game):
    proposal = "Repeal the rule Winds.\n\nWhoever has the tallest mast should lose a Gold."
    [question] = game.enact(proposal, "--json", code=3).json["questions"]
    assert question["suggested"] is None
