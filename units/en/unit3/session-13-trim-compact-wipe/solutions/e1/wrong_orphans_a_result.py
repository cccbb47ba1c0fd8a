# caught by: a call and its results
# builds on: reference.py
def starts(messages):
    return range(1, latest_turn(messages) + 1)
