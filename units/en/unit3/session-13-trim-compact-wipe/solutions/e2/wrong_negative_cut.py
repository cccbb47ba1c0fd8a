# caught by: keep none, or keep all
# builds on: reference.py
clamped = find_cut


def find_cut(messages, keep_last):
    cut = len(messages) - keep_last
    return cut if cut < 0 else clamped(messages, keep_last)
