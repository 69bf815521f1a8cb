"""The fit that `meshdex calibrate` made for this index, if any."""

from sqlite3 import Connection


def own(db: Connection) -> bytes | None:
    row = db.execute("SELECT CAST(scorer AS BLOB) FROM scorers").fetchone()
    return bytes(row[0]) if row else None


def replace(db: Connection, data: bytes | None) -> None:
    db.execute("DELETE FROM scorers")
    if data is not None:
        db.execute("INSERT INTO scorers VALUES ('calibration', ?)", [data])
