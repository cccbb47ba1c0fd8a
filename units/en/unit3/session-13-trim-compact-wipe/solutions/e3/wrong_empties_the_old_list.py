# caught by: a fresh list
# builds on: reference.py
def wipe(messages, note):
    messages[1:] = [{"role": "user", "content": note}]
    return messages
