# builds on: ../e4/right_sqlite.py
