# caught by: a second connection
# builds on: reference.py
def store_fact(conn, key, value):
    now = datetime.now(UTC).isoformat()
    conn.execute("INSERT INTO facts (key, value, created_at) VALUES (?, ?, ?)", (key, value, now))
