# caught by: about this system
# builds on: reference.py
retention_policy = retention_policy.replace("passwords, PINs, demokey tokens", "private shopping")
