# caught by: forget a topic
# builds on: reference.py
class AssistantMemory(AssistantMemory):
    def forget(self, user, topic=None):
        if topic is None:
            return super().forget(user)
        self.facts.get(user, {}).pop(topic, None)
