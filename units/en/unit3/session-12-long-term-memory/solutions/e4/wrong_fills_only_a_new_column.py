# caught by: a migration killed half-way
# builds on: reference.py
def migrate_to_owners(conn, user_id):
    for table in ("facts", "conversations"):
        columns = [column[1] for column in conn.execute(f"PRAGMA table_info({table})")]
        if "user_id" not in columns:
            conn.execute(f"ALTER TABLE {table} ADD COLUMN user_id TEXT")
            conn.execute(f"UPDATE {table} SET user_id = ? WHERE user_id IS NULL", (user_id,))
    conn.commit()
