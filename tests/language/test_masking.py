import pytest

from holdless.language.masking import MASK, Masker
from subagents.vault import concealed

NUMBERS = [
    ("415 555 0142", "+14155550142"),
    ("07700 900123", "+447700900123"),
    ("07700 900123", "0044 7700 900123"),
    ("+44 7700 900123", "07700900123"),
    ("1 415 555 0142", "4155550142"),
]


@pytest.mark.parametrize(("said", "normalised"), NUMBERS)
def test_a_masked_number_stays_masked_with_or_without_its_country_code(said, normalised):
    masker = Masker("en")
    masker.caller_said(f"It's {said}.")
    assert masker.value({"phone": normalised})["phone"].lstrip("+") == MASK


@pytest.mark.parametrize(("said", "normalised"), NUMBERS)
def test_so_does_a_secret_one(said, normalised):
    values = {"[secret phone]": "".join(filter(str.isdigit, said))}
    assert concealed(normalised, values, "en").lstrip("+") == "[secret phone]"


def test_another_number_with_the_same_ending_is_kept():
    masker = Masker("en")
    masker.caller_said("It's 415 555 0142.")
    assert masker.text("Ring 2125550142.") == "Ring 2125550142."
