"""The fit that `meshdex calibrate` made for this index, if any."""

from sqlite3 import Connection

from meshdex.store.rows import get_meta, set_meta


def own(db: Connection) -> bytes | None:
    row = db.execute("SELECT CAST(scorer AS BLOB) FROM scorers").fetchone()
    return bytes(row[0]) if row else None


def revision(db: Connection) -> int:
    """Grows with each change, so that a fit of many megabytes is read only once."""
    return int(get_meta(db, "fit_revision") or 0)


def replace(db: Connection, data: bytes | None) -> None:
    set_meta(db, "fit_revision", revision(db) + 1)
    db.execute("DELETE FROM scorers")
    if data is not None:
        db.execute("INSERT INTO scorers VALUES ('calibration', ?)", [data])
