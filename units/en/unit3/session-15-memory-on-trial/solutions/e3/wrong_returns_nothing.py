# caught by: nothing is known
# builds on: ../e1/wrong_returns_nothing.py
