"""Brings each catalogue in line with the messages in the source, then compiles it."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
CATALOGUES = sorted((ROOT / "resources" / "locale").glob("*/LC_MESSAGES/acpgui.po"))
_KEYWORDS = {"tr": (1,), "Message": (1,), "Plural": (1, 2), "gettext": (1,)}


def source_messages() -> Catalog:
    template = Catalog()
    for path, _, text, comments, _ in extract_from_dir(
        ROOT / "acpgui", keywords=_KEYWORDS, comment_tags=["Translators:"]
    ):
        template.add(text, locations=[(path, None)], auto_comments=comments)
    return template


def read(path: Path) -> Catalog:
    with path.open("rb") as stream:
        return read_po(stream)


def update(path: Path) -> None:
    catalogue = read(path)
    catalogue.update(source_messages(), no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags -= {"python-format", "python-brace-format"}  # a percent sign is only that here
    with path.open("wb") as stream:
        write_po(stream, catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    with path.with_suffix(".mo").open("wb") as stream:
        write_mo(stream, catalogue)
    for message in catalogue:
        if message.id and not all(message.string if message.pluralizable else [message.string]):
            print(f"{path.parts[-3]}: untranslated: {message.id!r}")


if __name__ == "__main__":
    for each in CATALOGUES:
        update(each)
