# caught by: more than the labels
# builds on: reference.py
storage_policy = storage_policy.splitlines()
