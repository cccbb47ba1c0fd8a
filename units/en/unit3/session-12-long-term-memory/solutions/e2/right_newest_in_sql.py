# builds on: reference.py
def recall_facts(conn):
    newest = "SELECT max(id) FROM facts GROUP BY key"
    return dict(
        conn.execute(f"SELECT key, value FROM facts WHERE id IN ({newest}) ORDER BY id DESC")
    )
