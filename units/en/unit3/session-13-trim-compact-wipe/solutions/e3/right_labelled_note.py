import copy


def wipe(messages, note):
    fresh = copy.deepcopy([message for message in messages if message["role"] == "system"])
    fresh.append({"role": "user", "content": f"Handoff from the last session:\n{note}"})
    return fresh


HANDOFF_NOTE = r"TODO Password-reset (shop\accounts\reset.py). Mail: max 10/min, see the traceback."
