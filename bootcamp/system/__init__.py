"""What the tool needs of the machine, each written once."""
