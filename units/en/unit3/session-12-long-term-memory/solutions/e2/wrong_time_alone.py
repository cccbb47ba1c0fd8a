# caught by: two facts in one clock tick
# builds on: reference.py
def recall_facts(conn) -> dict[str, str]:
    facts = {}
    for key, value in conn.execute("SELECT key, value FROM facts ORDER BY created_at DESC"):
        facts.setdefault(key, value)
    return facts
