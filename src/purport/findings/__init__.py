"""What changes over time and what differs by group, with the tests of chance."""
