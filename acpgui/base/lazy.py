"""Values that are computed when first asked for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """Like `functools.cached_property`, whose lock in Python 3.11 lets one slow table hold up every other."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, owner: Any, _type: object = None) -> _Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value


class LazyNames:
    """The index of a table whose lines are known only once it is computed."""

    def __init__(self, compute: Callable[[], Sequence[object]]) -> None:
        self._compute = compute

    def __len__(self) -> int:
        return len(self._compute())

    def __getitem__(self, index: int) -> str:
        return str(self._compute()[index])

    def __iter__(self) -> Iterator[str]:
        return map(str, self._compute())
