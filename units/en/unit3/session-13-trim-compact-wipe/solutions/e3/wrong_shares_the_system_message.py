# caught by: walled off
# builds on: reference.py
def wipe(messages, note):
    return [messages[0], {"role": "user", "content": note}]
