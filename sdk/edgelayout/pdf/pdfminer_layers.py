"""Which optional content is shown, from pdfminer's objects."""

from typing import Any

from pdfminer.pdftypes import dict_value, list_value, resolve1

MAX_EXPRESSION_DEPTH = 4  # an expression can contain itself


def _name(value: Any) -> str | None:
    return getattr(resolve1(value), "name", None)


class Layers:
    def __init__(self, catalog: dict[str, Any]) -> None:
        defaults = dict_value(dict_value(catalog.get("OCProperties", {})).get("D", {}))
        self._on, self._off = ({group.objid for group in list_value(defaults.get(key, []))} for key in ("ON", "OFF"))
        self._starts_on = _name(defaults.get("BaseState")) != "OFF"

    def shows(self, content: Any, depth: int = 0) -> bool:
        """`content` is a group, a membership dictionary or a visibility expression, or None for no layer."""
        value = resolve1(content)
        if not isinstance(value, dict | list) or depth > MAX_EXPRESSION_DEPTH:
            return True
        if isinstance(value, list):
            operation, terms = _name(value[0]) if value else None, value[1:]
        elif _name(value.get("Type")) != "OCMD":
            return self._is_on(content)
        elif "VE" in value:
            return self.shows(value["VE"], depth)
        else:
            groups = value.get("OCGs")
            operation, terms = (
                _name(value.get("P")),
                resolve1(groups) if isinstance(resolve1(groups), list) else [groups],
            )
        states = [self.shows(term, depth + 1) for term in terms if resolve1(term)]
        if operation in ("And", "AllOn") or not states:
            return all(states)
        if operation in ("Not", "AllOff"):
            return not any(states)
        return not all(states) if operation == "AnyOff" else any(states)

    def _is_on(self, group: Any) -> bool:
        view = dict_value(dict_value(dict_value(group).get("Usage", {})).get("View", {}))
        if state := _name(view.get("ViewState")):
            return state != "OFF"
        number = getattr(group, "objid", None)
        return number not in self._off and (number in self._on or self._starts_on)
