"""Nodes to a pydantic model, with every fault placed on its line."""

from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gateway.service.faults import MOST_FAULTS_SHOWN, Faults, nearest
from gateway.service.node import Node
from gateway.service.wording import keys_at, word

Model = TypeVar("Model", bound=BaseModel)

_WANTS_MAPPING = ("dict_type", "model_type")
_WANTS_LIST = ("list_type", "tuple_type", "set_type", "frozen_set_type")
_WANTS_TEXT = ("string_type", "path_type")
_MOST_ROUNDS = 25


@dataclass(frozen=True, slots=True)
class _Finding:
    error: ErrorDetails
    node: Node
    parent: Node | None

    @property
    def other_branch(self) -> bool:
        """Whether it only says that the value is not one of a union's other shapes."""
        loc, kind = self.error["loc"], self.error["type"]
        return kind.endswith("_type") and bool(loc) and loc[-1:] != self.node.keys[-1:]


def validate(root: Node, model: type[Model], faults: Faults) -> Model | None:
    """The model of what is sound. What is faulty is reported and dropped from the nodes."""
    for _ in range(_MOST_ROUNDS):
        try:
            return model.model_validate(root.data())
        except ValidationError as error:
            findings = [_place(each, root) for each in error.errors(include_url=False)]
        findings = _closest(findings)
        if any([_reshape(finding) for finding in findings]):  # noqa: C419
            continue
        for finding in findings[: MOST_FAULTS_SHOWN * 2]:
            known = keys_at(model, finding.error["loc"][:-1])
            if not _follows_from_another(finding, findings, known):
                faults.add(finding.node, word(finding.error, finding.node, model))
        if len(findings) > MOST_FAULTS_SHOWN or any(each.parent is None for each in findings):
            return None
        for finding in findings:
            assert finding.parent is not None
            finding.parent.drop(finding.node)
    faults.add(root, "The file is nested too deeply to be checked.")
    return None


def _place(error: ErrorDetails, root: Node) -> _Finding:
    node, parent = root, None
    for key in error["loc"]:
        # What is not a child is a missing key, or pydantic's name for one branch of a union.
        if (child := node.child(key)) is not None:
            node, parent = child, node
    return _Finding(error, node, parent)


def _closest(findings: list[_Finding]) -> list[_Finding]:
    """Of a union's branches, the one that the value came nearest to."""
    unions = {
        each.error["loc"][:length]
        for each in findings
        if not each.other_branch
        for length in range(len(each.error["loc"]))
    }
    kept = []
    for each in sorted(findings, key=lambda each: each.error["type"] not in _WANTS_TEXT):
        if each.other_branch and each.error["loc"][:-1] in unions:
            continue
        if each.other_branch:
            unions.add(each.error["loc"][:-1])
        kept.append(each)
    return kept


def _reshape(finding: _Finding) -> bool:
    """Read a scalar as what is wanted there: `1.10` as text, one value as a list of one."""
    node, kind = finding.node, finding.error["type"]
    if not isinstance(node.value, str):
        return False
    blank = node.bare and not node.value
    if kind in _WANTS_TEXT and node.bare and node.data() not in (None, node.value):
        node.bare = False
    elif kind in _WANTS_LIST:
        node.value = [] if blank else [replace(node, keys=(*node.keys, 0), dropped=set())]
    elif kind in _WANTS_MAPPING and blank:
        node.value = {}
    else:
        return False
    return True


def _follows_from_another(finding: _Finding, findings: list[_Finding], known: list[str]) -> bool:
    node, kind = finding.node, finding.error["type"]
    if kind == "missing":
        key = str(finding.error["loc"][-1])
        misspelt = [
            nearest(str(each.error["loc"][-1]), known)
            for each in findings
            if each.parent is node and each.error["type"] == "extra_forbidden"
        ]
        return key in node.dropped or key in misspelt
    return kind != "extra_forbidden" and (node.unset or node.damaged)
