"""Check the items of a request, so that a bad one doesn't fail its neighbours."""

from collections.abc import Callable, Sized
from typing import Any, TypeVar

from meshdex_client._wire import decode
from meshdex_client.errors import InputError, LimitError, NotFoundError
from meshdex_client.records import BadRecord

T = TypeVar("T")


def check_size(items: Sized, most: int, noun: str) -> None:
    if len(items) > most:
        raise LimitError(f"A request takes at most {most:,} {noun}, not {len(items):,}.")


def checked(message: Any, check: Callable[[Any], T], position: str) -> T | BadRecord:
    try:
        return check(decode(message))
    except (InputError, NotFoundError) as error:
        return BadRecord("", position, str(error))
