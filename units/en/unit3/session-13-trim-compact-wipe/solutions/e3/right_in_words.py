def wipe(messages, note):
    return [
        {"role": role, "content": text}
        for role, text in (("system", messages[0]["content"]), ("user", note))
    ]


HANDOFF_NOTE = (
    "Lockout and the login limiter are done. People still cannot reset their passwords: "
    "shop/accounts/reset.py sends too fast. We may send ten emails every 60 seconds."
)
