# caught by: a tool's claim
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def replaces(self, new, old):
        return old is None or new.source == "user"
