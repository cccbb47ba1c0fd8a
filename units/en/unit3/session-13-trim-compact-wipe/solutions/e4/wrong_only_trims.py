# caught by: the facts survive
# builds on: reference.py
def manage_context(messages, ceiling, summarise):
    return last_resort(messages, ceiling, pinned=0)
