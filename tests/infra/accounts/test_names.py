import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.refusals import Refused
from infra.accounts.names import clean_player_name, lookup_key, name_key

WELCOME = [
    "Ada", "Mary Ann", "O'Brien", "O’Brien", "Ní Dhúill",
    "Jean-Luc", "bot_7", "R2.D2", "42", "Nguyễn Thị Ánh",
    "Keʻala", "Gal·la", "İpek Işık", "Ọláyínká", "Дмитрий 2",
    "Мар’яна", "Марʼяна", "Οδυσσέας", "Արամ", "ნინო",
    "שָׂרָה", "ג׳ורג׳", "مُحَمَّد", "علی\u200cرضا", "Ali علي",
    "محمد 99", "क्\u200dषमा", "प्रिया", "ශ්\u200dරී", "தமிழ்ச்செல்வன்",
    "น้ำฝน", "ကျော်", "សុខា", "བསྐྱེད", "ሰላም",
    "ᏣᎳᎩ", "山田 たろう", "佐々木ケンタ", "ジョン・スミス", "ルーシーchan",
    "ﾀﾛｳ", "葛\U000e0100城", "马克·吐温", "김민수", "金민수",
    "민수Kim", "ㅋㅋ루", "Ａｄａ", "Ada 🎲", "Ada \U0001fae9", "Ada ❤\ufe0f",
    "Ada 👨\u200d👩\u200d👧", "Ada 🏳\ufe0f\u200d🌈", "Ada 🏃🏽\u200d♀\ufe0f",
    "<b>Ada</b>", "x" * 40,
]  # fmt: skip


@pytest.mark.parametrize("name", WELCOME)
def test_a_name_is_kept_as_its_owner_writes_it(name):
    composed = unicodedata.normalize("NFC", name)
    assert clean_player_name(name) == composed
    assert clean_player_name(f" {unicodedata.normalize('NFD', name)}\r\n") == composed


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "1 to 40"),
        (" \u3000 ", "1 to 40"),
        ("x" * 41, "1 to 40"),
        pytest.param("a" + "\u0301\u0323" * 40_000, "1 to 40", id="huge"),
        ("A\u200bda", "U.200B ZERO WIDTH SPACE"),
        ("A\u200dda", "U.200D"),
        ("Ada 🎲\u200d", "U.200D"),
        ("A\u200cda", "U.200C"),
        ("A\u00adda", "U.00AD"),
        ("\ufeffAda", "U.FEFF"),
        ("Ada\ufe0f", "U.FE0F"),
        ("A\u034fda", "U.034F"),
        ("Ada\u3164", "U.3164"),
        ("Ada\u2800", "U.2800"),
        ("Ada\U000e0041", "U.E0041"),
        ("\u202eadA", "U.202E"),
        ("A\nda", "U.000A"),
        ("A\u2028da", "U.2028"),
        ("\x1b[31mAda", "U.001B"),
        ("Ada\0", "U.0000"),
        ("Ada\ud800", "U.D800"),
        ("Ada\ue000", "U.E000"),
        ("...", "a letter or a digit"),
        ("\u0301Ada", "start with a combining mark"),
        ("Ade\u0301\u0301", "twice"),
        ("Z\u0300\u0301\u0302\u0303\u0304", "at most 4 marks"),
        ("\u0410da", "Cyrillic and Latin"),
        ("\u0410 Smith", "Cyrillic and Latin"),
        ("B\u03bfb", "Greek and Latin"),
        ("B\u0585b", "Armenian and Latin"),
        ("B\u0966b", "one word of a name cannot mix"),
        ("\u13aada", "Cherokee and Latin"),
        ("민수たろう", "Hangul and Hiragana"),
    ],
    ids=ascii,
)
def test_a_name_that_could_deceive_is_refused_with_the_cause(name, cause):
    with pytest.raises(Refused, match=cause):
        clean_player_name(name)


@pytest.mark.parametrize(
    "spellings",
    [
        ("Mary Ann", "MARY  ANN", " mary\u00a0ann ", "Ｍａｒｙ\u3000Ａｎｎ", "𝐌𝐚𝐫𝐲 Ann"),
        ("Zoë", "ZOE\u0308"),
        ("O'Brien", "o’brien", "OʼBrien", "O´Brien", "O`Brien", "O＇Brien"),
        ("Jean-Luc", "Jean\u2011Luc", "Jean–Luc"),
        ("Strauß", "STRAUSS", "STRAUẞ"),
        ("Işık İpek", "IŞIK İPEK", "ışık ipek"),
        ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"),
        ("ガンダム", "ｶﾞﾝﾀﾞﾑ"),
        ("علی\u200cرضا", "علیرضا"),
        ("Ada ❤", "Ada ❤\ufe0f"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len({name_key(clean_player_name(name)) for name in spellings}) == 1
    assert {lookup_key(name) for name in spellings} == {name_key(spellings[0])}


def test_different_names_have_different_keys():
    names = ["Zoe", "Zoë", "Zo e", "Zoe1", "たろう", "タロウ", "Ада", "Ada"]
    assert len(set(map(name_key, names))) == len(names)


@given(st.text(st.characters(exclude_categories=["Cn", "Co"]), max_size=4))
def test_any_text_is_refused_or_can_be_found_again(text):
    try:
        name = clean_player_name(text)
    except Refused as refusal:
        assert refusal.message.isprintable()
    else:
        assert clean_player_name(name) == name
        assert lookup_key(text) == name_key(name)
