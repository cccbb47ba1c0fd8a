# caught by: quotes and SQL in a summary
# builds on: reference.py
def store_summary(conn, summary):
    summary = summary.replace("'", "''")
    now = datetime.now(UTC).isoformat()
    conn.execute("INSERT INTO conversations (summary, created_at) VALUES (?, ?)", (summary, now))
    conn.commit()
