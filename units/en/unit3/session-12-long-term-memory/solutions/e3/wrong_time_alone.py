# caught by: summaries in one clock tick
# builds on: reference.py
def recall_summaries(conn, limit=5) -> list[str]:
    rows = conn.execute(
        "SELECT summary FROM conversations ORDER BY created_at DESC LIMIT ?", (limit,)
    )
    return [summary for (summary,) in rows]
