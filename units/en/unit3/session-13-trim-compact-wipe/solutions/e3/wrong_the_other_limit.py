# caught by: the note says what comes next
# builds on: reference.py
HANDOFF_NOTE = "Finish the password reset in shop/accounts/reset.py. The limit is 20 a minute."
