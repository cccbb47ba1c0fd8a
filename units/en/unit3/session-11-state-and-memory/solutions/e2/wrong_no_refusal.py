# caught by: five lines
# builds on: reference.py
storage_policy = storage_policy.partition("WE REFUSE")[0]
