"""An amended rule changes play exactly, or raises a question. It is never passed over."""

import pytest
from games import with_commitments
from playing import QUIET, add_rule, amend, announce, refusal, values

# Unamended, Skerry gains 2 Land, goes hungry, explodes and deposits.
TURN = "turn take Skerry --dice Brown --shift up --deposit --roll 'Brown=2 Land' --roll DICE100=11"
USUAL = {
    "Island": "Skerry", "Turn Tracker": "x", "Topology": "2,8,0", "Foliage": "0",
    "Animal Biomass": "2", "Pressure": "0", "Mana": "4", "Terrain Dice": "Brown\nRed",
}  # fmt: skip
EXPLODE = "remove the top half (rounding down) of its levels, then set its Pressure to 0."
CONTAIN = "If the result is below 2 times their Pressure, explode"
DEPOSIT = "Lay down a level of 0 at the bottom"
PRESSURE = "a Pressure, a non-negative integer"
CAP = "An Island’s Foliage is capped at its Land."
INTACT = {"Topology": "4,2,8,0", "Pressure": "6"}
NEXT_ROUND = "run 'Generate Time' --seed 1"


def before_adjust(step):
    return "** Adjust:", f"** {step}\n** Adjust:"


def before_contain(step):
    return "** Contain:", f"** {step}\n** Contain:"


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("2 times their", "1 times their", INTACT),
        ("2 times their Pressure,", "their Land,", {}),
        (CONTAIN, "If the result is even, explode. Otherwise, gain 1 Mana", INTACT | {"Mana": "5"}),
        (CONTAIN, "If the result is at most 11, they rumble", INTACT | {"Topology": "6,2,8,0"}),
        (CONTAIN, "If their Mana is 4 and the Weather is Calm, explode", INTACT),
        ("Pressure by 1 or", "Pressure by 0 or", INTACT | {"Pressure": "5"}),
        ("down to 0, and", "down to 1, and", {"Foliage": "1", "Animal Biomass": "1"}),
        ("New Land goes to its bottom", "New Land goes to its top", {"Topology": "2,6,0"}),
        ("top half (rounding down)", "bottom half (rounding up)", {"Topology": "4,0"}),
        (EXPLODE, "remove its top two levels.", {"Topology": "8,0", "Pressure": "6"}),
        (EXPLODE, "halve its Pressure, rounding up.", INTACT | {"Pressure": "3"}),
        (EXPLODE, "reduce its Pressure by 2 and its Mana by 9.",
         INTACT | {"Pressure": "4", "Mana": "0"}),
        (EXPLODE, "it loses 1 Mana and gains 1 Land.",
         INTACT | {"Topology": "4,2,9,0", "Mana": "3"}),
        (EXPLODE, "Erode it. Then set its Mana equal to its Altitude.",
         INTACT | {"Topology": "3,1,7,0", "Mana": "3"}),
        (EXPLODE, "double its Mana.\n** Also rumble.",
         INTACT | {"Topology": "6,2,8,0", "Mana": "8"}),
        (EXPLODE, "increase its bottom X levels by 1, where X is the lower of its Mana and 2.",
         INTACT | {"Topology": "4,3,9,0"}),
        (EXPLODE, "reduce all of its levels by 3.",
         INTACT | {"Topology": "1,-1,5,0"}),
        (EXPLODE, "its Mana and its Pressure are both set to 1, and its top level is removed.",
         {"Topology": "2,8,0", "Pressure": "1", "Mana": "1"}),
        (EXPLODE, "its top level goes up by 2 and its Mana falls by 1.",
         INTACT | {"Topology": "6,2,8,0", "Mana": "3"}),
        (EXPLODE, "it Erodes twice and then rumbles.", INTACT | {"Topology": "4,0,6,0"}),
        (EXPLODE, "every other Island gains 1 Pressure and loses 1 Mana.", INTACT),
        (CONTAIN, "On a result of 11 or less, gain Mana equal to their Altitude",
         INTACT | {"Mana": "7"}),
        (CONTAIN, "If they have at least 4 Mana, they rumble", INTACT | {"Topology": "6,2,8,0"}),
        (CONTAIN, "If the result is even, increase their Mana by 2; otherwise reduce it by 1",
         INTACT | {"Mana": "3"}),
        (CONTAIN, "If the Weather is Calm or Fog, gain 1 Mana", INTACT | {"Mana": "5"}),
        (DEPOSIT, "Lay down a level of 3 at the top", {"Topology": "3,2,8"}),
        (DEPOSIT, "Increase their Mana by 2", {"Topology": "2,8", "Mana": "6"}),
        ("Deposit: ", "Silt: ", {}),
        (*before_adjust("Pile: Lay down a level of 9 at the top"), {}),
        (*before_adjust("Sing: Hum a tune"), {}),
        (*before_contain("Sprout: Increase their Foliage by 50"), {"Foliage": "10"}),
        ("all of these steps, in any order", "all of these steps, in order", {}),
        ("x, and post a summary", "x\n* Gain 1 Mana\n* Post a summary", {"Mana": "5"}),
    ],
)  # fmt: skip
def test_an_amended_turn_is_played_as_it_now_reads(game, old, new, changes):
    game.write("ruleset", game.read("ruleset").replace(old, new, 1))
    game.run(f"{TURN} --yes")
    assert game.row("Skerry") == USUAL | changes
    assert "has had its turn" in refusal(game, TURN)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Roll DICE100.", "Roll DICE100 twice.", "beyond what"),
        (CONTAIN, f"{CONTAIN}. Set their Mana to 0", "beyond what"),
        (CONTAIN, "Explode and set their Mana to 0 if their Mana is 9", "in two ways"),
        (CONTAIN, "If the result is unlucky, explode", "may describe a value"),
        (CONTAIN, "If an Island’s Pressure is above 5, explode", "about any row"),
        ("Pressure, explode", "Pressure, implode", "beyond what"),
        (EXPLODE, "do the following:\n** Set its Mana to 0", "beyond what"),
        (EXPLODE, "reduce its Land by 1.", "worked out from other values"),
        (EXPLODE, "set its Mana to -1.", "cannot be “-1”"),
        (EXPLODE, "remove its top 9 levels.", "no levels at all"),
        (DEPOSIT, f"{DEPOSIT}, at a cost of 1 Mana", "beyond what"),
        (*before_contain("Sing: Hum a tune"), "beyond what"),
        (*before_adjust("Tithe: An Island must pay its dues"), "beyond what"),
        ("** Contain:", "continued here\n** Contain:", "broken by the line"),
        ("at most once each", "at most twice each", "how the steps under"),
        ("Once a Round, an", "Twice a Round, an", "no longer has in these words"),
        ("the total of its levels", "the highest of its levels", "no longer has in these words"),
        ("its bottom level.", "its lowest level.", "no longer has in these words"),
        ("New Land", "A level is an even integer. New Land", "A level is an even"),
        (CAP, "If an Island’s Foliage would be higher than 0, it is lost.", "no longer has"),
        ("A die that is only named is", "A die that is only named is twice", "no longer has"),
        ("1 Land,2 Land}", "1 Land,2 Land}. It is rolled last.", "rolled last"),
        ("* Green:", "* Brown: {2 Land}\n* Green:", "more than one default die"),
        (PRESSURE, "a Pressure, an odd non-negative integer", "may rule out 6"),
        (PRESSURE, "a Pressure, a lofty non-negative integer", "not understood in"),
        (PRESSURE, "a Pressure, an integer between 0 and 5", "would be 6"),
        ("page and starts at 0.\n\n* When", "page. It cannot be 6.\n\n* When", "It cannot be 6"),
        ("either x or -", "either y or -", "cannot be “x”"),
    ],
)
def test_an_amendment_beyond_the_vocabulary_is_a_question(game, old, new, reason):
    game.set_by_hand("Skerry", Animal_Biomass=0)
    amend(game, (old, new))
    assert reason in refusal(game, TURN)


@pytest.mark.parametrize(
    "sentence",
    [
        "An Island’s Pressure can never exceed its Altitude.",
        "No Island may Deposit in Fog.",
        "When an Island Deposits, increase its Mana by 1.",
        "Depositing costs 1 Mana.",
        "In Fog, Shift increases Pressure by 2.",
        "At the end of its Turn, an Island loses 1 Mana.",
        "If an Island explodes, it gains 1 Mana.",
        "Islands do not explode in Fog.",
        "Brown is rolled twice.",
        "Altitude is limited to 2.",
        "Contain must be the first step.",
        "In Fog, Consume is skipped.",
        "An Island may Deposit only if it has no Mana.",
        "Land from Brown goes to the top level.",
    ],
)
def test_a_sentence_that_bears_on_a_turn_from_outside_it_is_a_question(game, sentence):
    add_rule(game, sentence)
    assert sentence.replace("’", "'") in refusal(game, TURN)
    game.configure(readings={sentence: "remark"})
    game.run(f"{TURN} --yes")
    assert game.row("Skerry") == USUAL


@pytest.mark.parametrize(
    "sentence",
    [
        "An Island with 40 Land has won.",
        "Once a day, an Island may spend 1 Mana to increase its Pressure by 1.",
        "An Island’s Mana can never exceed 9.",
        "Increase the Pressure of every Island by 1.",
        "DELAY: No Island may Deposit.",
    ],
)
def test_a_sentence_with_no_bearing_on_the_turn_is_no_question(game, sentence):
    add_rule(game, sentence)
    game.run(f"{TURN} --yes")
    assert game.row("Skerry") == USUAL


def test_such_a_sentence_is_heeded_though_its_step_came_to_nothing(game):
    amend(game, ("Roll DICE100. If the result is", "If their Land is"))
    add_rule(game, "Contain must be the first step.")
    assert "must be the first" in refusal(game, TURN)


def test_such_a_sentence_can_be_answered_with_its_effect(game):
    add_rule(game, "At the end of its Turn, an Island loses 1 Mana.")
    [asked] = game.run(f"{TURN} --yes --json", code=3).json["questions"]
    game.run(f"{TURN} --yes --as '{asked['step']}=Reduce their Mana by 1'")
    assert game.row("Skerry") == USUAL | {"Mana": "3"}


@pytest.mark.parametrize(
    ("sentence", "changes"),
    [
        ("An Island’s Pressure is capped at 5.", INTACT | {"Pressure": "5"}),
        ("An Island’s Mana is capped at its Altitude.", {"Mana": "2"}),
        ("Whenever an Island explodes, it gains 3 Mana.", {"Mana": "7"}),
    ],
)
def test_a_new_cap_or_consequence_is_enforced(game, sentence, changes):
    add_rule(game, sentence)
    game.run(f"{TURN} --yes")
    assert game.row("Skerry") == USUAL | changes


def test_levels_that_are_declared_non_negative_stop_at_zero(game):
    amend(game, (EXPLODE, "reduce all of its levels by 3."))
    add_rule(game, "A level is a non-negative integer.")
    game.run(f"{TURN} --yes")
    assert values(game, "Skerry", "Topology") == ("1,0,5,0",)


def test_a_repealed_cap_is_asked_about_only_when_it_would_bite(game):
    amend(game, (CAP, ""), before_contain("Sprout: Increase their Foliage by 12"))
    game.run("turn take Tombolo --dice Blue --shift zero --dry-run", code=3)
    game.run(f"{TURN.replace('=11', '=99')} --dry-run")
    usual = (
        "If an Island's Foliage would be higher than its Land, it is set equal to its Land instead"
    )
    game.configure(readings={usual: "repealed"})
    game.run(f"{TURN} --yes")
    assert game.row("Skerry") == USUAL | {"Foliage": "12"}


def test_a_premise_that_is_said_to_hold_is_not_asked_about_again(game):
    amend(game, ("Once a Round, an", "At most once a Round, an"))
    game.run(f"{TURN} --yes --as 0=holds")
    assert game.row("Skerry") == USUAL


@pytest.mark.parametrize("naming", ["--also Pray", "--order Pray,Deposit"])
def test_a_new_optional_step_is_taken_by_naming_it(game, naming):
    amend(game, before_adjust("Pray: Gain 2 Mana"))
    game.run(f"{TURN} {naming} --yes")
    assert game.row("Skerry") == USUAL | {"Mana": "6"}


def test_an_order_is_refused_once_the_rule_fixes_it(game):
    amend(game, ("all of these steps, in any order", "all of these steps"))
    assert "another order" in refusal(game, f"{TURN} --order Shift,Roll,Consume,Contain")


def test_a_new_die_and_a_new_term_come_into_play(game):
    amend(game, ("* Green:", "* Grey: {dry}\n* Green:"), ("Roll one of", "Roll two of"))
    add_rule(game, "When an Island dries, increase the Mana of every other Island by 1.")
    game.set_by_hand("Skerry", Terrain_Dice="Brown\nGrey")
    game.run(f"{TURN} --dice Grey --yes")
    assert [game.row(x)["Mana"] for x in ("Atoll", "Skerry", "Tombolo")] == ["3", "4", "1"]


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("1 Mana: Raise", "3 Mana: Raise", ("1", "3 Land")),
        ("an effect by 1", "an effect by 4", ("3", "6 Land")),
        ("Terrain Dice:\n* 1", "Terrain Dice, paid for in Foliage:\n* 1", "priced in Mana"),
        ("Raise or lower", "Lower", "do not list that kind"),
        ("an effect by 1", "an effect by 1, or by 2 in Fog", "not understood"),
        ("an effect by 1", "an effect by 1. Red dice cost double.", "cost double"),
        ("an effect by 1", "an effect by 1\n** Only once a game", "once a game"),
    ],
)
def test_an_amended_adjustment(game, old, new, outcome):
    amend(game, (old, new))
    turn = f"{TURN} --adjust 'increase 2 Land on Brown'"
    if isinstance(outcome, str):
        assert outcome in refusal(game, turn)
    else:
        game.run(f"{turn} --yes")
        dice = f"Brown: {{No effect,1 Land,1 Land,{outcome[1]}}}\nRed"
        assert values(game, "Skerry", "Mana", "Terrain Dice") == (outcome[0], dice)


@pytest.mark.parametrize(
    ("step", "column", "expected"),
    [
        ("Each Island gains 1 Land", "Topology", ["1,4", "4,2,7", "8"]),
        ("Every Island Erodes", "Topology", ["0,2", "3,1,5", "6"]),
        ("Erode every Island except Skerry", "Topology", ["0,2", "4,2,6", "6"]),
        ("For each Island, if its Mana is 4 or more, it heaves", "Topology",
         ["1,3", "6,4,2,6", "7"]),
        ("If the Round is even, reduce the Mana of all Islands by 3", "Mana", ["0", "1", "0"]),
        ("If the Round is odd, reduce the Mana of all Islands by 3", "Mana", ["2", "4", "0"]),
        ("Every Island gains 1 Pressure and loses 3 Mana", "Mana", ["0", "1", "0"]),
        ("Any Island that has at least two levels Erodes", "Topology", ["0,2", "3,1,5", "7"]),
        ("Each Island whose Pressure is 2 or more has its Mana set to 9", "Mana", ["2", "9", "9"]),
        ("Remove the top level of each Island with 2 or more levels", "Topology",
         ["3", "2,6", "7"]),
        ("If at least three Islands have 1 or more Mana, set every Island’s Mana to 9", "Mana",
         ["2", "4", "0"]),
        ("If two or more Islands have a Turn Tracker of -, set every Island’s Mana to 9", "Mana",
         ["9", "9", "9"]),
        ("Give each Island Mana equal to the Round", "Mana", ["4", "6", "2"]),
        ("Set every Island’s Mana to its Altitude", "Mana", ["2", "3", "1"]),
        ("Roll DICE2\n* If the result is below 3, double every Island’s Mana", "Mana",
         ["4", "8", "0"]),
    ],
)  # fmt: skip
def test_a_new_step_in_generate_time(game, step, column, expected):
    amend(game, ("* Set the Weather", f"* {step}"))
    game.run(f"{NEXT_ROUND} --yes")
    assert [game.row(x)[column] for x in ("Atoll", "Skerry", "Tombolo")] == expected


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("* Set the Weather", "* Set the Weather to Hail", "cannot be “Hail”"),
        ("* Set the Weather", "* Give a random Island 1 Mana", "beyond what"),
        ("* Set the Weather", "* Randomly select between Calm and Hail", "which variable"),
        ("Add 1 to the Round", "Add 1 to the Round, unless it is raining", "cannot settle"),
        ("pick at random one", "pick the worst one", "no longer has in these words"),
        ("current Weather.", "current Weather. Weather cannot improve.", "cannot improve"),
        ("New Land", "Each Round, every Island gains 1 Mana. New Land", "gains 1 Mana"),
        (
            "New Land",
            "At the end of a Round, the tallest Island shares its Mana. New Land",
            "shares",
        ),
        ("* Set the Weather", "* Any Island Erodes", "beyond what"),
        ("* Set the Weather", "* No Island Erodes", "beyond what"),
    ],
)
def test_a_doubtful_amendment_to_generate_time(game, old, new, reason):
    amend(game, (old, new))
    assert reason in refusal(game, NEXT_ROUND)


def test_the_weather_is_chosen_from_the_amended_list(game):
    amend(game, ("Calm, Fog or Squall", "Fog or Light Snow"))
    game.run(f"{NEXT_ROUND} --yes")
    assert game.field("Weather") == "Light Snow"


@pytest.mark.parametrize(
    "lead", ["Generate Time by taking these steps:", "Generate Time, as an atomic action."]
)
def test_a_reworded_duty_still_falls_due(game, lead):
    amend(game, ("Generate Time, which is an atomic action with these steps:", lead))
    amend(game, ("every Island is x", "any Island is x"))
    assert game.run("status --json").json["due"] == "Generate Time"


def test_the_mark_of_a_locked_island_comes_from_the_rules(game):
    with_commitments(game).write("ruleset", game.read("ruleset").replace("LOCKED", "SEALED"))
    game.run("turn initiate Skerry --dice Red --shift up --yes")
    assert values(game, "Skerry", "Turn Tracker") == ("SEALED",)


def test_a_new_demand_on_the_message_is_a_question(game):
    telling = "telling Gaia their choices in secret."
    listing = "sending Gaia the following information by private message:\n* A riddle\n\n"
    amend(with_commitments(game), (telling + " ", listing))
    assert "A riddle" in refusal(game, "turn initiate Skerry --dice Red --shift up")


def test_a_step_added_after_a_commitment_has_no_place_in_its_order(game):
    order = "--order Contain,Consume,Shift,Roll"
    announce(with_commitments(game), Skerry=f"--dice Brown --shift up {order}")
    amend(game, before_contain("Pray: Gain 2 Mana"))
    assert "leaves out Pray" in refusal(game, "turn resolve Skerry")
    game.run(f"turn resolve Skerry {QUIET} --as 1=last --yes")
    assert values(game, "Skerry", "Mana") == ("6",)


@pytest.mark.parametrize(
    ("fuse", "topology"), [("11", "2,8,0"), ("12", "4,2,8,0"), ("-", "4,2,8,0")]
)
def test_contain_may_test_a_variable_and_a_dash_is_below_nothing(game, fuse, topology):
    amend(game, ("Roll DICE100. If the result is", "If their Fuse is"))
    add_rule(game, "Each Island has a Fuse, which is either an integer or - and defaults to -.")
    game.run(f"tracker set Skerry Fuse {fuse} --yes")
    said = game.run(f"{TURN} --yes").said
    assert values(game, "Skerry", "Topology") == (topology,)
    assert ("neither below nor above" in said) == (fuse == "-")
