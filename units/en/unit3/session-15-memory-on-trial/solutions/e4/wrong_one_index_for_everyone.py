# caught by: no leak between users
# builds on: reference.py
class AssistantMemory(AssistantMemory):
    def search(self, question):
        return [hit for user in self.remarks for hit in self.search_as(user, question)]

    def search_as(self, user, question):
        return super().search(replace(question, user=user))
