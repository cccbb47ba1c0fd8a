storage_policy = """
1. **Stored:** the dishes that a cook saved, and their
   allergies as they stated them
2. **Why**: so that no recipe is offered that they cannot eat
3. **Corrected by:**
   the cook, on the settings page
4. **Expires:** a year after the last sign-in
5. **We refuse to remember:**
   - weight and body measurements
   - who they cook for
"""
