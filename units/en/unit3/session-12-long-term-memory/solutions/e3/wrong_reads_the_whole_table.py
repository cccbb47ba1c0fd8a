# caught by: the limit is a value
# builds on: reference.py
def recall_summaries(conn, limit=5) -> list[str]:
    rows = conn.execute("SELECT summary FROM conversations ORDER BY id DESC")
    return [summary for (summary,) in rows][:limit]
