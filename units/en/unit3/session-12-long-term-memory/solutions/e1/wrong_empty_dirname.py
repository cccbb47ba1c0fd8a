# caught by: a file name with no folder
# builds on: reference.py
import os


def init_db(db_path) -> sqlite3.Connection:
    os.makedirs(os.path.dirname(db_path), exist_ok=True)
    conn = sqlite3.connect(db_path)
    conn.row_factory = sqlite3.Row
    conn.executescript(TABLES)
    return conn
