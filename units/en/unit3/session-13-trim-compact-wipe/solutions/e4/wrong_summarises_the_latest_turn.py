# caught by: under the ceiling
# builds on: reference.py
def compacted_or_same(messages, summarise):
    return [messages[0], {"role": "user", "content": summarise(messages[1:])}]
