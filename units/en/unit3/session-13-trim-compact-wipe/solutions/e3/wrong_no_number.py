# caught by: the note says what comes next
# builds on: reference.py
HANDOFF_NOTE = "Finish the password reset in shop/accounts/reset.py. Mind the rate limit."
