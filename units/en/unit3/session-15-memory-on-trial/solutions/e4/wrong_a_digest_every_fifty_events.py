# caught by: six months of conversations
# builds on: reference.py
class AssistantMemory(AssistantMemory):
    def __init__(self):
        super().__init__()
        self.count, self.digests = 0, {}

    def observe(self, event):
        super().observe(event)
        self.count += 1
        if self.count % 50 == 0:
            topics = self.facts.get(event.user, {}).values()
            digest = " ".join(events[-1].value for events in topics)
            self.digests.setdefault(event.user, []).append(digest)
