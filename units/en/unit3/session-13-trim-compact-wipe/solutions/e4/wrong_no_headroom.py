# caught by: a summary fails now and then
# builds on: reference.py
def time_to_compact(messages, ceiling):
    return count_tokens(messages) > ceiling
