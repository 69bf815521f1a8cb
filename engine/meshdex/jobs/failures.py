"""What the log and the caller are each told of background work."""

import logging
from traceback import format_exception
from typing import Any

from meshdex_client.errors import MeshdexError

logger = logging.getLogger("meshdex.service")


def log(message: str, level: int = logging.INFO, /, **fields: Any) -> None:
    logger.log(level, message, extra={"fields": fields})


def expected(error: Exception, **fields: Any) -> MeshdexError:
    """What a client is told. The details of a fault stay in the log."""
    if isinstance(error, MeshdexError):
        return error
    log("fault", logging.ERROR, traceback="".join(format_exception(error)), **fields)
    return MeshdexError(f"The server failed ({type(error).__name__}). Its log has the details.")
