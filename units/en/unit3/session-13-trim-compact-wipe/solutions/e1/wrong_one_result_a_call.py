# caught by: a call and its results
# builds on: reference.py
def starts(messages):
    return [i for i in range(1, latest_turn(messages) + 1) if "tool_calls" not in messages[i - 1]]
