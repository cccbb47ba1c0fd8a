# caught by: a second start
# builds on: reference.py
def init_db(db_path) -> sqlite3.Connection:
    Path(db_path).parent.mkdir(parents=True, exist_ok=True)
    is_new = not Path(db_path).exists()
    conn = sqlite3.connect(db_path)
    conn.row_factory = sqlite3.Row
    if is_new:
        conn.executescript(TABLES)
    return conn
