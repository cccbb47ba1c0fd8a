import os
import sqlite3


def init_db(db_path):
    os.makedirs(os.path.dirname(os.path.abspath(db_path)), exist_ok=True)
    conn = sqlite3.connect(db_path)
    present = {name for (name,) in conn.execute("SELECT name FROM sqlite_master")}
    for table, columns in {"facts": "key, value", "conversations": "summary"}.items():
        if table not in present:
            key = "id INTEGER PRIMARY KEY AUTOINCREMENT"
            conn.execute(f"CREATE TABLE {table} ({key}, {columns}, created_at)")
    return conn
