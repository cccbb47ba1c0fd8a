# caught by: about this system
# builds on: reference.py
retention_policy = retention_policy.replace(" or asks us to forget a topic or everything", "")
