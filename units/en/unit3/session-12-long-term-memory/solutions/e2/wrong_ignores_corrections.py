# caught by: a corrected fact
# builds on: reference.py
append_fact = store_fact


def store_fact(conn, key, value):
    if not conn.execute("SELECT 1 FROM facts WHERE key = ?", (key,)).fetchone():
        append_fact(conn, key, value)
