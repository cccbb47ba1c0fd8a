# caught by: the same thing twice
# builds on: reference.py
def store_summary(conn, summary):
    now = datetime.now(UTC).isoformat()
    conn.execute("DELETE FROM conversations WHERE summary = ?", (summary,))
    conn.execute("INSERT INTO conversations (summary, created_at) VALUES (?, ?)", (summary, now))
    conn.commit()
