# builds on: ../e4/right_validity_intervals.py
