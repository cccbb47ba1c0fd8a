def wipe(messages, note):
    return [dict(messages[0]), {"role": "user", "content": note}]


HANDOFF_NOTE = """
Finish the password reset flow in shop/accounts/reset.py; send_link() is written.
The mail API has a rate limit of 10 requests a minute and answers 429 past it.
Queue the emails to stay under it, then try the 40 test accounts again.
"""
