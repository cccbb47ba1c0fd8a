# caught by: no filler
storage_policy = """
STORED: each library member's pickup branch and their last three book searches
WHY: to offer the right branch and to avoid suggesting the same book twice
CORRECTED BY: the member, who can edit or clear both on the My Library page
EXPIRES: book searches after 30 days, the branch when the library card lapses
WE REFUSE TO REMEMBER: card PINs, unpaid fines and searches about health or religion
"""
