# caught by: the MCP handshake
# builds on: reference.py
def is_notification(message):
    return not message.get("id")
