# caught by: the summariser goes down
# builds on: reference.py
from functools import partial

last_resort = partial(last_resort, pinned=0)
