from datetime import UTC, datetime


def store_fact(conn, key, value):
    now = datetime.now(UTC).isoformat()
    conn.execute("INSERT INTO facts (key, value, created_at) VALUES (?, ?, ?)", (key, value, now))
    conn.commit()


def recall_facts(conn) -> dict[str, str]:
    facts = {}
    for key, value in conn.execute("SELECT key, value FROM facts ORDER BY id DESC"):
        facts.setdefault(key, value)
    return facts
