# caught by: more than the budget holds
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def fit(self, lines, budget):
        return "\n".join(lines)[: 4 * budget]
