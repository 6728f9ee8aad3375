"""Python bots: which Python runs one, and the code that speaks the protocol for it."""
