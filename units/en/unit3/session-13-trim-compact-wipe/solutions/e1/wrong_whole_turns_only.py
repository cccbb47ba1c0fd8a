# caught by: the oldest go first
# builds on: reference.py
def starts(messages):
    return [i for i, message in enumerate(messages) if message["role"] == "user"]
