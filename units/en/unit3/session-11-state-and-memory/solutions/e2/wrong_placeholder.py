# caught by: no filler
storage_policy = """
STORED: each user's answer style and their last five questions
WHY: to answer at the right length and to follow up
CORRECTED BY: TODO: fill this in later
EXPIRES: questions when the chat ends, the style after 90 days
WE REFUSE TO REMEMBER: passwords, card numbers and anything about other people
"""
