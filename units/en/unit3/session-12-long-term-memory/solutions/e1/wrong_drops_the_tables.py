# caught by: a second start
# builds on: reference.py
TABLES = "DROP TABLE IF EXISTS facts; DROP TABLE IF EXISTS conversations;" + TABLES
