# caught by: every line answered
storage_policy = """
STORED: each user's answer style and their last five questions
WHY: to help
CORRECTED BY: the user, with /forget or by stating a new preference
EXPIRES: questions when the chat ends, the style after 90 days
WE REFUSE TO REMEMBER: passwords, card numbers and anything about other people
"""
