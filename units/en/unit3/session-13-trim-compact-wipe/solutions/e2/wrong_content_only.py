# caught by: the model sees all that is dropped
# builds on: reference.py
def as_text(messages):
    return "\n".join(message["content"] or "" for message in messages)
