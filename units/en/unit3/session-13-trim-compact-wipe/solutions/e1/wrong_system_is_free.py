# caught by: the oldest go first
# builds on: reference.py
careful = trim


def trim(messages, budget):
    return careful(messages, budget + count_tokens(messages[:1]))
