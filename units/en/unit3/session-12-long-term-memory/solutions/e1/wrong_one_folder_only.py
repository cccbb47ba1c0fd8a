# caught by: a path in folders that do not exist yet
# builds on: reference.py
def init_db(db_path) -> sqlite3.Connection:
    Path(db_path).parent.mkdir(exist_ok=True)
    conn = sqlite3.connect(db_path)
    conn.row_factory = sqlite3.Row
    conn.executescript(TABLES)
    return conn
