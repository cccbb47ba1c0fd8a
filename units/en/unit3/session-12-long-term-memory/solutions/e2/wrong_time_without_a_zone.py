# caught by: the time of a fact
# builds on: reference.py
def store_fact(conn, key, value):
    now = datetime.now().isoformat()
    conn.execute("INSERT INTO facts (key, value, created_at) VALUES (?, ?, ?)", (key, value, now))
    conn.commit()
