# caught by: the bill
# builds on: wrong_a_turn_at_a_time.py
a_turn_at_a_time = manage_context


def manage_context(messages, ceiling, summarise):
    return a_turn_at_a_time(messages, ceiling, lambda older: summarise(messages))
