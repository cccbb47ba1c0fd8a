FIELDS = {"facts": "key, value, created_at", "conversations": "summary, created_at"}


def migrate_to_owners(conn, user_id):
    if conn.execute("PRAGMA user_version").fetchone()[0] >= 1:
        return
    with conn:
        conn.execute("BEGIN")
        for table, fields in FIELDS.items():
            columns = f"id INTEGER PRIMARY KEY AUTOINCREMENT, {fields}, user_id TEXT NOT NULL"
            conn.execute(f"CREATE TABLE owned ({columns})")
            conn.execute(f"INSERT INTO owned SELECT id, {fields}, ? FROM {table}", (user_id,))
            conn.execute(f"DROP TABLE {table}")
            conn.execute(f"ALTER TABLE owned RENAME TO {table}")
        conn.execute("PRAGMA user_version = 1")


def erase_user(conn, user_id):
    (journal,) = conn.execute("PRAGMA journal_mode").fetchone()
    conn.execute("PRAGMA journal_mode = DELETE")
    with conn:
        conn.execute("DELETE FROM facts WHERE user_id = ?", (user_id,))
        conn.execute("DELETE FROM conversations WHERE user_id = ?", (user_id,))
    conn.execute("VACUUM")
    conn.execute(f"PRAGMA journal_mode = {journal}")
