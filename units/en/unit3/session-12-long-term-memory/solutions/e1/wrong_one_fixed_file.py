# caught by: a real file with two tables
# builds on: reference.py
def init_db(db_path) -> sqlite3.Connection:
    Path(db_path).parent.mkdir(parents=True, exist_ok=True)
    conn = sqlite3.connect(Path(db_path).with_name("assistant.db"))
    conn.row_factory = sqlite3.Row
    conn.executescript(TABLES)
    return conn
