# caught by: the time of a summary
# builds on: reference.py
def store_summary(conn, summary):
    now = datetime.now(UTC).timestamp()
    conn.execute("INSERT INTO conversations (summary, created_at) VALUES (?, ?)", (summary, now))
    conn.commit()
