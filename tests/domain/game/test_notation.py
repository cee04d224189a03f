import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.game.notation import MAX_MOVE_LENGTH, parse_move
from domain.refusals import Refused

SPELLINGS = [
    "mark A3",
    "remove B10",
    "roll",
    "keep white2 white10 pink1",
    "swap white1 pink",
    "reroll green1 pink2",
    "adjust blue1 pink2 6",
    "adjust blue1 green2 skull",
    "claim A3 B2",
    "claim A3",
    "bonus pink",
    "bonus",
    "return white1 blue7",
    "trade green1 pink green",
    "exchange pink2",
    "end",
    "resign",
]
WORDS = sorted({word for spelling in SPELLINGS for word in spelling.split()})


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_move_has_one_spelling_whatever_the_case_and_spaces(spelling):
    untidy = " " + spelling.swapcase().replace(" ", " \t\u00a0") + "\r\n"
    assert str(parse_move(spelling)) == str(parse_move(untidy)) == spelling


def test_dice_and_colours_are_put_in_dice_order():
    assert str(parse_move("keep pink1 white10 white2")) == "keep white2 white10 pink1"
    assert str(parse_move("trade green1 green pink")) == "trade green1 pink green"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "'' is no move; moves are mark, remove, roll"),
        ("jump", "'jump' is no move"),
        ("keep", "is not written like 'keep white1 pink2'"),
        ("roll twice", "is not written like 'roll'"),
        ("mark E1", "'e1' is no card"),
        ("keep pink8", "'pink8' is no die"),
        ("bonus red", "'red' is no colour; they are white, yellow"),
        ("adjust blue1 pink2 8", "'8' is no face"),
        ("keep" + " pink1" * 63, "name 1 to 62 dice"),
        ("roll" + " " * MAX_MOVE_LENGTH, "at most 1000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_unreadable_text_is_told_why(text, why):
    with pytest.raises(Refused, match=why):
        parse_move(text)


@settings(max_examples=500)
@given(st.lists(st.sampled_from(WORDS) | st.text(st.characters(), max_size=60), max_size=5))
def test_any_text_is_a_move_or_gets_a_short_printable_message(words):
    try:
        move = parse_move(" ".join(words))
    except Refused as refusal:
        assert refusal.message.isprintable()
        assert len(refusal.message) < 600
    else:
        assert parse_move(str(move)) == move
