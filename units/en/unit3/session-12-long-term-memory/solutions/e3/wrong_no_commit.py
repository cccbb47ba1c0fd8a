# caught by: a second connection
# builds on: reference.py
def store_summary(conn, summary):
    now = datetime.now(UTC).isoformat()
    conn.execute("INSERT INTO conversations (summary, created_at) VALUES (?, ?)", (summary, now))
