# caught by: a second compaction
# builds on: reference.py
def as_text(messages):
    return json.dumps([each for each in messages if "Summary of the" not in str(each["content"])])
