# caught by: a corrected fact
# builds on: right_upsert.py
def store_fact(conn, key, value):
    with conn:
        conn.execute(
            """INSERT INTO facts (key, value, created_at) VALUES (?, ?, ?)
            ON CONFLICT (key) DO UPDATE
            SET value = excluded.value""",
            (key, value, datetime.now(UTC).isoformat()),
        )
