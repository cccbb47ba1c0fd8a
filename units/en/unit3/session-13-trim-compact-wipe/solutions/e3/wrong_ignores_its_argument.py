# caught by: a fresh list
# builds on: reference.py
def wipe(messages, note):
    return [dict(messages[0]), {"role": "user", "content": HANDOFF_NOTE}]
