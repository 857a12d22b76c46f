"""The one exception that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

from acpgui.base.messages import Message, quoted


class InputError(ValueError):
    """Something in the user's file or choices stops the work. The message names the cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def qt_missing(error: ImportError) -> InputError:
    return InputError(Message("Qt cannot be loaded ({error}). The README lists the libraries it needs.", error=error))


def not_found(problem: Message, name: str, candidates: Iterable[str]) -> InputError:
    """The error for an unknown name, which offers the nearest known one."""
    known = {candidate.casefold(): candidate for candidate in islice(candidates, 20_000)}
    for nearest in get_close_matches(name.casefold(), known, n=1):
        problem = Message("{problem} Did you mean {nearest}?", problem=problem, nearest=quoted(known[nearest]))
    return InputError(problem)
