# caught by: the oldest go first
# builds on: reference.py
def trim(messages, budget):
    tails = (messages[start:] for start in [0, *starts(messages)])
    return next(tail for tail in tails if count_tokens(tail) <= budget)
