"""Runs a function in a process of its own, where it can be killed, or crash, without harm."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

FLAG = "--apart"  # a bundle has no interpreter to start but itself

_Value = TypeVar("_Value")


def run_apart(tick: Callable[[float], None], function: Callable[..., _Value], *arguments: object) -> _Value:
    """The process is killed when `tick` raises. If it dies by itself, this raises ChildProcessError."""
    command = [sys.executable, *([FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __name__])]
    paths = [str(Path(__file__).parents[2]), *sys.path]
    pipe, environment = subprocess.PIPE, os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)

    def exchange() -> Any:
        assert child.stdin is not None and child.stdout is not None
        with suppress(OSError, EOFError, pickle.UnpicklingError), child.stdout:
            with child.stdin:
                pickle.dump((function, arguments), child.stdin, protocol=5)  # which does not copy arrays
            return pickle.load(child.stdout)
        return None, ChildProcessError()

    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(exchange)
        try:
            while not wait([answer], timeout=0.05).done:
                tick(0)
        finally:
            child.kill()
            child.wait()
    value, error = answer.result()
    if error is not None:
        raise error
    return value


def serve() -> None:
    """The whole program of the other process."""
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        answer: tuple[object, Exception | None] = function(*arguments), None
    except Exception as error:
        answer = None, error
    pickle.dump(answer, sys.stdout.buffer, protocol=5)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
