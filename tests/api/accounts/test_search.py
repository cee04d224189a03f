from tests.support.accounts import done
from tests.support.recount import pages


def found(api, text):
    return [each["name"] for each in pages(api, "players", "name", search=text, first=1)]


def test_any_word_finds_a_name_once_however_it_is_typed(server):
    names = (
        "Demo Hazel",
        "Hazel",
        "Éabha Ní Bhriain",
        "Ann-Annie Annan",
        "Bjørn O’Hara",
        "山田 太郎",
    )
    api, *_ = map(server.register, names)
    expected = {
        "hazel": ["Hazel", "Demo Hazel"],
        " DEMO  ha": ["Demo Hazel"],
        "eabha": ["Éabha Ní Bhriain"],
        "ni bhri": ["Éabha Ní Bhriain"],
        "E\u0301ab": ["Éabha Ní Bhriain"],
        "ann": ["Ann-Annie Annan"],
        "bjorn o'h": ["Bjørn O’Hara"],
        "hara": ["Bjørn O’Hara"],
        "太": ["山田 太郎"],
        "bot 2": ["Easy Bot 2", "Medium Bot 2", "Strong Bot 2", "Champion Bot 2"],
        **{text: [] for text in ("azel", "", "  ", "\u00a0", "\u0301", "%")},
    }
    assert {text: found(api, text) for text in expected} == expected


def test_an_earlier_or_erased_name_finds_nobody(server):
    ada, bob = server.register("Ada Lovelace"), server.register("Bob Byron")
    done(ada, "updateAccount", name="Ada King"), done(bob, "deleteAccount")
    assert [found(ada, text) for text in ("love", "king", "byron")] == [[], ["Ada King"], []]
