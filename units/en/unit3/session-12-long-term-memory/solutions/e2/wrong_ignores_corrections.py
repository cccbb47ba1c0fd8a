# caught by: a corrected fact
# builds on: reference.py
def store_fact(conn, key, value):
    now = datetime.now(UTC).isoformat()
    conn.execute(
        "INSERT OR IGNORE INTO facts (key, value, created_at) VALUES (?, ?, ?)", (key, value, now)
    )
    conn.commit()
