import pytest

from holdless.language.details import Detail, as_argument, detail_of

TEXT = {"type": "string"}


@pytest.mark.parametrize(
    ("name", "schema", "kind"),
    [
        ("name", TEXT, "name"),
        ("patientName", TEXT, "name"),
        ("name", TEXT | {"description": "The patient's full name."}, "name"),
        ("name", TEXT | {"description": "The name of the product."}, None),
        ("product_name", TEXT, None),
        ("username", TEXT, None),
        ("date_of_birth", TEXT | {"format": "date"}, "birth_date"),
        ("dob", TEXT, "birth_date"),
        ("dob", TEXT | {"description": "As DD/MM/YYYY."}, None),
        ("day", TEXT, "date"),
        ("day", TEXT | {"description": "Day of the week."}, None),
        ("day", TEXT | {"enum": ["mon", "tue"]}, None),
        ("time", TEXT, "time"),
        ("start_time", TEXT | {"format": "date-time"}, None),
        ("email", {"anyOf": [TEXT, {"type": "null"}]}, "email"),
        ("phone", TEXT, "phone"),
        ("zip", TEXT, "postcode"),
        ("notes", TEXT, "text"),
        ("message", TEXT, "text"),
        ("amount", {"type": "number"}, "amount"),
        ("pin", TEXT, "digits"),
        ("slot_id", TEXT, None),
    ],
)
def test_a_plain_parameter_is_inferred_and_never_secret(name, schema, kind):
    assert detail_of(name, schema) == (kind and Detail(kind))


def test_a_declaration_or_a_pattern_gives_the_length():
    declared = {"x-detail": {"kind": "digits", "length": 4, "secret": True}}
    assert detail_of("name", TEXT | declared) == Detail("digits", 4, secret=True)
    assert detail_of("code", TEXT | {"pattern": r"^\d{6}$"}) == Detail("digits", 6)


def test_a_value_takes_its_parameters_form():
    assert as_argument("10:30", Detail("time"), TEXT | {"format": "time"}) == "10:30:00"
    assert as_argument("42", Detail("digits"), {"type": "integer"}) == 42
    assert as_argument(12.5, Detail("amount"), TEXT) == "12.50"
    assert as_argument("Ana de Ruiz", Detail("name"), TEXT, "last_name") == "de Ruiz"
