# caught by: under the ceiling
def manage_context(messages, ceiling, summarise):
    return messages
