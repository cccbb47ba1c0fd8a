# caught by: forget a topic
# builds on: reference.py
class AssistantMemory(AssistantMemory):
    def forget(self, user, topic=None):
        known = list(self.facts.get(user, {}))
        for each in [name for name in known if name.startswith(topic)] if topic else [None]:
            super().forget(user, each)
