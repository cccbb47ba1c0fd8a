# caught by: a real file with two tables
# builds on: reference.py
def init_db(db_path) -> sqlite3.Connection:
    Path(db_path).parent.mkdir(parents=True, exist_ok=True)
    conn = sqlite3.connect(db_path)
    conn.row_factory = sqlite3.Row
    return conn.executescript(TABLES)
