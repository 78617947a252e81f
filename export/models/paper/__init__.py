"""The paper network: which part of a paper each line is in, and which lines begin a reference."""
