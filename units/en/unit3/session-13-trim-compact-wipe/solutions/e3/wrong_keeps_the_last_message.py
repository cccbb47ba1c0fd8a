# caught by: a fresh list
# builds on: reference.py
def wipe(messages, note):
    return [dict(messages[0]), messages[-1], {"role": "user", "content": note}]
