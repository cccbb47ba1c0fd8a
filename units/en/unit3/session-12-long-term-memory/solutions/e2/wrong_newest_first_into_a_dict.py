# caught by: a corrected fact
# builds on: reference.py
def recall_facts(conn):
    rows = conn.execute("SELECT key, value FROM facts ORDER BY created_at DESC")
    return {key: value for key, value in rows}
