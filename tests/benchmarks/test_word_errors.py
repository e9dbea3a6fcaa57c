import pytest

from benchmarks.understanding.errors import word_errors


@pytest.mark.parametrize(
    "reference, heard, errors",
    [
        ("it is sixty five dollars", "It is $65.", 0),
        ("zero two nine", "029", 0),
        ("one hundred twenty", "120", 0),
        ("alright [noise]", "All right.", 0),
        ("sixty five", "69", 1),
        ("i lost my card", "I watch my debit card", 2),
        ("i lost my card", "", 4),
    ],
)
def test_only_real_differences_count(reference, heard, errors):
    assert word_errors(reference, heard) == errors
