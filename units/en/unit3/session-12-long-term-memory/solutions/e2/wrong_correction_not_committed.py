# caught by: a second connection
# builds on: right_upsert.py
def store_fact(conn, key, value):
    now = datetime.now(UTC).isoformat()
    change = "UPDATE facts SET value = ?, created_at = ? WHERE key = ?"
    if conn.execute(change, (value, now, key)).rowcount:
        return
    conn.execute("INSERT INTO facts (key, value, created_at) VALUES (?, ?, ?)", (key, value, now))
    conn.commit()
