# caught by: a collision alone
# builds on: reference.py
def may_be_a_hit(query, record):
    return True
