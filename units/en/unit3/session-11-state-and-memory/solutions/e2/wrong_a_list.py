# caught by: at least 120 characters in all
# builds on: reference.py
storage_policy = storage_policy.splitlines()
