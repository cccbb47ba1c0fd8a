# builds on: ../e2/right_recall_and_time.py
from dataclasses import replace


class AssistantMemory(AssistantMemory):
    def observe(self, event):
        if not event.key or event.key.endswith((".password", ".pin")) or "demokey_" in event.value:
            return
        earlier = self.facts.get((event.user, event.topic), [])
        if event.source == "user" or not any(
            (old.key, old.source) == (event.key, "user") for old in earlier
        ):
            super().observe(replace(event, text=f"{event.key} is {event.value}"))
