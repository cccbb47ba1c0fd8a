retention_policy = """
STORED: each user's facts with their day and source, and sentences that the user wrote
WHY: to put the few lines that a question needs in the prompt, also for past dates
CORRECTED BY: the user, who states a new value or asks us to forget a topic or everything
EXPIRES: a fact is not quoted as current after its last day; it is kept until a forget
WE REFUSE TO REMEMBER: passwords, PINs, demokey tokens and the assistant's own replies
"""
