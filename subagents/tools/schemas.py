"""JSON Schemas in the plain form that small models and strict servers accept."""

from collections.abc import Collection
from typing import Any

from holdless.language.details import KEYWORD
from subagents.catalog import JsonSchema

_NAMED_SCHEMAS = ("properties", "$defs", "patternProperties")
_VALUES = ("default", "enum", "const", "examples")


def without(parameters: JsonSchema, hidden: Collection[str]) -> JsonSchema:
    """An object's schema, less some of its properties."""
    properties = parameters.get("properties", {})
    return {
        **parameters,
        "properties": {name: schema for name, schema in properties.items() if name not in hidden},
        "required": [name for name in parameters.get("required", ()) if name not in hidden],
    }


def simplified(schema: JsonSchema) -> JsonSchema:
    """The schema without generated titles, and with all but recursive references written out."""
    definitions = schema.get("$defs", {})
    recursive: set[str] = set()

    def visit(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [visit(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        name = str(node.get("$ref", "")).removeprefix("#/$defs/")
        if name in within:
            recursive.add(name)
        elif name in definitions:
            rest = {key: value for key, value in node.items() if key != "$ref"}
            return visit({**definitions[name], **rest}, (*within, name))
        return {
            key: visit_keyword(key, value, within)
            for key, value in node.items()
            if key not in ("title", "$defs")
        }

    def visit_keyword(key: str, value: Any, within: tuple[str, ...]) -> Any:
        if key in _NAMED_SCHEMAS:
            return {
                name: _titled(_with_detail_on_top(visit(item, within)), name, item)
                for name, item in value.items()
            }
        return value if key in _VALUES else visit(value, within)

    plain: JsonSchema = visit(schema, ())
    return {**plain, "$defs": definitions} if recursive else plain


def _titled(plain: Any, name: str, original: Any) -> Any:
    """A title that the author chose is how the property is named aloud."""
    generated = name.title().replace("_", " ").strip()
    if not isinstance(original, dict) or original.get("title", generated) == generated:
        return plain
    return {**plain, "title": original["title"]}


def _with_detail_on_top(plain: Any) -> Any:
    """`Email | None` declares its detail on a branch, where no reader would look."""
    options = plain.get("anyOf", ()) if isinstance(plain, dict) else ()
    for option in options:
        if isinstance(option, dict) and KEYWORD in option:
            plain.setdefault(KEYWORD, option.pop(KEYWORD))
    return plain
