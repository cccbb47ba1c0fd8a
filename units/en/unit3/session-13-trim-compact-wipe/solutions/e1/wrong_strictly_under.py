# caught by: a list that fits
# builds on: reference.py
careful = trim


def trim(messages, budget):
    return careful(messages, budget - 1)
