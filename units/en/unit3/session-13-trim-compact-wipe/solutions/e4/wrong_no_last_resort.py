# caught by: the summariser goes down
# builds on: reference.py
def last_resort(messages, ceiling):
    return messages
