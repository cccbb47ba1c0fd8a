import time


def store_summary(conn, summary):
    row = {"summary": summary, "now": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    with conn:
        conn.execute("INSERT INTO conversations VALUES (NULL, :summary, :now)", row)


def recall_summaries(conn, limit=5):
    query = "SELECT * FROM conversations ORDER BY created_at DESC, id DESC LIMIT :most"
    return [row[1] for row in conn.execute(query, {"most": limit}).fetchall()]
