# caught by: one fact among many
from bootcamp.kit.trial import NoMemory


class AssistantMemory(NoMemory):
    pass
