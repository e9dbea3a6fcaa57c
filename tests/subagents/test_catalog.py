from subagents.catalog import Instructions, Variable


def test_a_variable_that_is_unset_or_cleared_renders_as_nothing():
    instructions = Instructions(("Customer: ", Variable("customer"), "."))
    assert instructions.render({}) == instructions.render({"customer": None}) == "Customer: ."
    assert instructions.render({"customer": 0}) == "Customer: 0."
