"""A match's history: the journal that records it, the stored format, and replays."""
