"""A table's notices as JSON. They stay templates, so that they can be shown in any language."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from acpgui.base.messages import Joined, Message, Plural
from acpgui.data.ids import ColumnId
from acpgui.data.notices import Notice, Reassign, Remedy, Retype
from acpgui.data.source import READING_OPTIONS, Reading
from acpgui.data.vocabulary import Kind, Role
from acpgui.project.storage.nodes import DamageError, Json, Node


def write_reading(reading: Reading) -> Json:
    return asdict(reading)


def read_reading(entry: Node) -> Reading:
    options = Node({name: each.value for name, each in entry.items() if name != "kinds"}).settings(READING_OPTIONS)
    return Reading(**options, kinds={name: kind.member(Kind) for name, kind in entry["kinds"].items()})


def write_notice(notice: Notice) -> Json:
    entry: Json = {"message": _write_text(notice.message), "warning": notice.warning}
    match notice.remedy:
        case Remedy(title, Reading() as reading):
            entry["remedy"] = {"title": _write_text(title), "reading": write_reading(reading)}
        case Remedy(title, Retype(columns, kind)):
            entry["remedy"] = {"title": _write_text(title), "columns": columns, "kind": kind}
        case Remedy(title, Reassign(columns, role)):
            entry["remedy"] = {"title": _write_text(title), "columns": columns, "role": role}
    return entry


def read_notice(entry: Node, read_column: Callable[[Node], ColumnId]) -> Notice:
    message, warning = _read_message(entry["message"]), entry["warning"].flag()
    if "remedy" not in entry:
        return Notice(message, None, warning)
    remedy = entry["remedy"]
    change: Reading | Retype | Reassign
    if "reading" in remedy:
        change = read_reading(remedy["reading"])
    elif "kind" in remedy:
        change = Retype(tuple(map(read_column, remedy["columns"])), remedy["kind"].member(Kind))
    else:
        change = Reassign(tuple(map(read_column, remedy["columns"])), remedy["role"].member(Role))
    return Notice(message, Remedy(_read_message(remedy["title"]), change), warning)


def _write_text(text: object) -> Any:
    if isinstance(text, Joined):
        return {"separator": text.template, "parts": list(map(_write_text, text.parts))}
    if isinstance(text, Message):
        fields = {name: _write_text(value) for name, value in text.fields.items()}
        return {"text": text.template, "fields": fields} | ({"plural": text.plural} if isinstance(text, Plural) else {})
    text = text.item() if isinstance(text, np.generic) else text
    return text if isinstance(text, int) or (isinstance(text, float) and np.isfinite(text)) else str(text)


def _read_text(entry: Node) -> object:
    if not isinstance(entry.value, dict):
        return entry.value
    if "separator" in entry:
        return Joined(entry["separator"].text(), map(_read_text, entry["parts"]))
    fields = {
        name: _read_text(value) for name, value in entry["fields"].items() if "plural" not in entry or name != "count"
    }
    if "plural" in entry:
        return Plural(entry["text"].text(), entry["plural"].text(), entry["fields"]["count"].whole(), **fields)
    return Message(entry["text"].text(), **fields)


def _read_message(entry: Node) -> Message:
    message = _read_text(entry)
    if not isinstance(message, Message):
        raise DamageError
    try:
        str(message)  # a template that cannot be filled must fail now, not when it is shown
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise DamageError from error
    return message
