# builds on: reference.py
def recall_summaries(conn, limit=5):
    if not isinstance(limit, int) or limit < 0:
        raise ValueError("limit must be a whole number, zero or more")
    cursor = conn.cursor()
    cursor.execute("SELECT summary FROM conversations ORDER BY rowid DESC LIMIT ?", [limit])
    return [row[0] for row in cursor]
