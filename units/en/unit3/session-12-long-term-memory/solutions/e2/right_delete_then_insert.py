def store_fact(conn, key, value):
    with conn:
        conn.execute("DELETE FROM facts WHERE key = :key", {"key": key})
        conn.execute(
            "INSERT INTO facts VALUES (NULL, :key, :value, strftime('%Y-%m-%dT%H:%M:%fZ', 'now'))",
            {"key": key, "value": value},
        )


def recall_facts(conn):
    return dict(conn.execute("SELECT key, value FROM facts ORDER BY id DESC"))
