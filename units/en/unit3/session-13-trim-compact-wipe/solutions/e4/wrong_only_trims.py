# caught by: the facts survive
from bootcamp.kit import count_tokens
from bootcamp.kit.context import split_turns


def manage_context(messages, ceiling, summarise):
    while count_tokens(messages) > ceiling:
        del messages[1 : 1 + len(split_turns(messages)[0])]
    return messages
