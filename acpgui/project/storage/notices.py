"""A table's notices as JSON. They stay templates, so that they can be shown in any language."""

from dataclasses import asdict
from typing import Any

import numpy as np

from acpgui.base.messages import Joined, Message, Plural
from acpgui.base.options import settle
from acpgui.data.notices import Notice, Reassign, Remedy, Retype
from acpgui.data.source import READING_OPTIONS, Reading
from acpgui.data.vocabulary import Kind, Role
from acpgui.project.storage.archive import Json, of_type, require


def write_reading(reading: Reading) -> Json:
    return asdict(reading)


def read_reading(entry: Json) -> Reading:
    options = settle(READING_OPTIONS, {name: value for name, value in entry.items() if name != "kinds"})
    return Reading(**options, kinds={name: Kind(kind) for name, kind in entry["kinds"].items()})


def write_notice(notice: Notice) -> Json:
    entry: Json = {"message": _write_text(notice.message), "warning": notice.warning}
    match notice.remedy:
        case Remedy(title, Reading() as reading):
            entry["remedy"] = {"title": _write_text(title), "reading": write_reading(reading)}
        case Remedy(title, Retype(columns, kind)):
            entry["remedy"] = {"title": _write_text(title), "columns": list(map(int, columns)), "kind": kind}
        case Remedy(title, Reassign(columns, role)):
            entry["remedy"] = {"title": _write_text(title), "columns": list(map(int, columns)), "role": role}
    return entry


def read_notice(entry: Json, width: int) -> Notice:
    message, remedy = _read_message(entry["message"]), entry.get("remedy")
    if remedy is None:
        return Notice(message, None, bool(entry["warning"]))
    columns = tuple(remedy.get("columns", ()))
    require(all(0 <= of_type(int, position) < width for position in columns))
    change: Reading | Retype | Reassign
    if "reading" in remedy:
        change = read_reading(remedy["reading"])
    else:
        change = Retype(columns, Kind(remedy["kind"])) if "kind" in remedy else Reassign(columns, Role(remedy["role"]))
    return Notice(message, Remedy(_read_message(remedy["title"]), change), bool(entry["warning"]))


def _write_text(text: object) -> Any:
    if isinstance(text, Joined):
        return {"separator": text.template, "parts": list(map(_write_text, text.parts))}
    if isinstance(text, Message):
        fields = {name: _write_text(value) for name, value in text.fields.items()}
        return {"text": text.template, "fields": fields} | ({"plural": text.plural} if isinstance(text, Plural) else {})
    text = text.item() if isinstance(text, np.generic) else text
    return text if isinstance(text, int) or (isinstance(text, float) and np.isfinite(text)) else str(text)


def _read_text(entry: Any) -> object:
    if not isinstance(entry, dict):
        return entry
    if "separator" in entry:
        return Joined(entry["separator"], map(_read_text, entry["parts"]))
    fields = {name: _read_text(value) for name, value in entry["fields"].items()}
    if "plural" in entry:
        return Plural(entry["text"], entry["plural"], of_type(int, fields.pop("count")), **fields)
    return Message(entry["text"], **fields)


def _read_message(entry: Json) -> Message:
    message = of_type(Message, _read_text(entry))
    str(message)  # a template that cannot be filled must fail now, not when it is shown
    return message
