# caught by: the newest few
# builds on: reference.py
def recall_summaries(conn, limit=5) -> list[str]:
    rows = conn.execute("SELECT summary FROM conversations ORDER BY id LIMIT ?", (limit,))
    return [summary for (summary,) in rows][::-1]
