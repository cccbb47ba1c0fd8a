# builds on: reference.py
import sqlite3


def migrate_to_owners(conn, user_id):
    for table in ("facts", "conversations"):
        try:
            conn.execute(f"ALTER TABLE {table} ADD COLUMN user_id TEXT NOT NULL DEFAULT ''")
        except sqlite3.OperationalError as error:
            if "duplicate column" not in str(error):
                raise
        with conn:
            conn.execute(f"UPDATE {table} SET user_id = ? WHERE user_id = ''", (user_id,))
