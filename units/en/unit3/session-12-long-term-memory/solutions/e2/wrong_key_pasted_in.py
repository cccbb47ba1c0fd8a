# caught by: quotes and SQL in a fact
# builds on: reference.py
def store_fact(conn, key, value):
    now = datetime.now(UTC).isoformat()
    conn.execute(f"INSERT INTO facts (key, value, created_at) VALUES ('{key}', ?, ?)", (value, now))
    conn.commit()
