from datetime import UTC, datetime


def store_summary(conn, summary):
    now = datetime.now(UTC).isoformat()
    conn.execute("INSERT INTO conversations (summary, created_at) VALUES (?, ?)", (summary, now))
    conn.commit()


def recall_summaries(conn, limit=5) -> list[str]:
    rows = conn.execute("SELECT summary FROM conversations ORDER BY id DESC LIMIT ?", (limit,))
    return [summary for (summary,) in rows]
