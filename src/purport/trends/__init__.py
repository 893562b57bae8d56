"""What changes over time, what differs by group, and what is said twice.

Each module works on arrays and lists, and knows nothing of a collection's store.
"""
