# caught by: a call and its results
# builds on: reference.py
def find_cut(messages, keep_last):
    return max(1, len(messages) - keep_last)
