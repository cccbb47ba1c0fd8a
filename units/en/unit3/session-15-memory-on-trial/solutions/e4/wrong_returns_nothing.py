# caught by: no leak between users
# builds on: ../e1/wrong_returns_nothing.py
