# caught by: five lines, each answered
# builds on: reference.py
retention_policy = retention_policy.partition("WE REFUSE")[0]
