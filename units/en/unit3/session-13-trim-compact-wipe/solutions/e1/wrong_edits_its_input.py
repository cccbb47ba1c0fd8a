# caught by: the oldest go first
# builds on: reference.py
careful = trim


def trim(messages, budget):
    messages[:] = careful(messages, budget)
    return messages
