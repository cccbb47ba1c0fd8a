# caught by: a real file with two tables
# builds on: reference.py
TABLES = TABLES.replace(" AUTOINCREMENT", "")
