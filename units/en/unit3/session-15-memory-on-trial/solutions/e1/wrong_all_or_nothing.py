# caught by: more than the budget holds
# builds on: ../e4/reference.py
class AssistantMemory(AssistantMemory):
    def fit(self, lines, budget):
        text = "\n".join(lines)
        return text if count_tokens(text) <= budget else ""
