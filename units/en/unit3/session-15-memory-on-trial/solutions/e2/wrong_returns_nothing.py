# caught by: a corrected fact
# builds on: ../e1/wrong_returns_nothing.py
