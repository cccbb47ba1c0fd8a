# caught by: forget a user
# builds on: reference.py
class AssistantMemory(AssistantMemory):
    def forget(self, user, topic=None):
        for each in [topic] if topic else list(self.facts.get(user, {})):
            super().forget(user, each)
