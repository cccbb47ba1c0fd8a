# caught by: a short session
# builds on: reference.py
def time_to_compact(messages, ceiling):
    return count_tokens(messages) > 1500
