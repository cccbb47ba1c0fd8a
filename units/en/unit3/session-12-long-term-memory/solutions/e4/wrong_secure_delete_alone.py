# caught by: text that was corrected earlier
# builds on: reference.py
def erase_user(conn, user_id):
    conn.execute("PRAGMA secure_delete = ON")
    for table in ("facts", "conversations"):
        conn.execute(f"DELETE FROM {table} WHERE user_id = ?", (user_id,))
    conn.commit()
    conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")
