# caught by: newest first
# builds on: reference.py
def recall_facts(conn):
    rows = conn.execute("SELECT key, value FROM facts ORDER BY id")
    return {key: value for key, value in rows}
