"""The code that runs inside a headless kernel, and the words that both sides share."""

ADDRESS_FILE = "address.json"
INTERRUPT = b"i"
SCENARIO_REQUEST = "bootcamp_scenario_request"
# "<run>:<count of cells started>". Child processes inherit it, which is how they are traced.
MARK_VARIABLE = "BOOTCAMP_MARK"
