"""Speed, start-up time and memory, beside other tools."""
