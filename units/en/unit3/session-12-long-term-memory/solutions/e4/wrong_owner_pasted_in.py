# caught by: every old row gets its owner
# builds on: reference.py
def migrate_to_owners(conn, user_id):
    for table in ("facts", "conversations"):
        columns = [column[1] for column in conn.execute(f"PRAGMA table_info({table})")]
        if "user_id" not in columns:
            conn.execute(f"ALTER TABLE {table} ADD COLUMN user_id TEXT DEFAULT '{user_id}'")
    conn.commit()
