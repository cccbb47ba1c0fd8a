# Goes with an init_db whose `key` column is UNIQUE.
from datetime import UTC, datetime


def store_fact(conn, key, value):
    with conn:
        conn.execute(
            """INSERT INTO facts (key, value, created_at) VALUES (?, ?, ?)
            ON CONFLICT (key) DO UPDATE
            SET value = excluded.value, created_at = excluded.created_at""",
            (key, value, datetime.now(UTC).isoformat()),
        )


def recall_facts(conn):
    rows = conn.execute("SELECT key, value FROM facts ORDER BY created_at DESC, id DESC")
    return {row["key"]: row["value"] for row in rows}
