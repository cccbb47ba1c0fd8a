# builds on: ../e4/reference.py
