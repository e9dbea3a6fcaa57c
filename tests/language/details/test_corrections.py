import pytest

from holdless.language.details import Detail, Setting, read_answer


@pytest.mark.parametrize(
    ("refused", "text", "wanted"),
    [
        ("jo.li@example.com", "No, Lee is L-E-E.", "jo.lee@example.com"),
        ("jo.lee@example.com", "No, it's dot org, not dot com.", "jo.lee@example.org"),
        ("jo.lee@example.com", "No, at gmail.", "jo.lee@gmail.com"),
        ("jo.lee@example.com", "No, that's wrong.", None),
        ("brian.cork@aol.com", "B-I-A-N dot C-O-O-K at aol.com", "brian.cook@aol.com"),
        ("joan@aol.com", "J-O-N at aol.com", "jon@aol.com"),
        ("Nina Shah", "Nina Shah, M-I-N-A", "Mina Shah"),
        ("Ana Ruiz", "Anna Ruiz, A-N-A", "Ana Ruiz"),
    ],
)
def test_a_correction_keeps_what_was_right(refused, text, wanted):
    detail = Detail("email" if "@" in refused else "name")
    assert read_answer(text, detail, Setting(refused=refused)).value == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Lucy dot chan at yahoo dot com", "lucy.chen@yahoo.com"),
        ("L, C, H, E, M, at yahoo dot com", "lchen@yahoo.com"),
        ("L-U-C-I dot C-H-A-N at yahoo dot com", "luci.chan@yahoo.com"),
        ("lucy.chan@yahoo.com", "lucy.chan@yahoo.com"),
        ("sunny at yahoo dot com", "sunny@yahoo.com"),
    ],
)
def test_the_callers_name_mends_only_what_may_be_misheard(text, wanted):
    assert read_answer(text, Detail("email"), Setting(names=("Lucy Chen",))).value == wanted
