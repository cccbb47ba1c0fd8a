# caught by: the model sees all that is dropped
# builds on: reference.py
def as_text(messages):
    return json.dumps(messages)[-12_000:]
