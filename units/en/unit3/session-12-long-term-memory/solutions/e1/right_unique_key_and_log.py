# builds on: reference.py
TABLES = "PRAGMA journal_mode = WAL;" + TABLES.replace("key TEXT", "key TEXT UNIQUE")
