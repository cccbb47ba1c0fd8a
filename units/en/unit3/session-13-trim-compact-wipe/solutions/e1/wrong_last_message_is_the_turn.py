# caught by: the latest turn does not fit
# builds on: reference.py
def latest_turn(messages):
    return len(messages) - 1
