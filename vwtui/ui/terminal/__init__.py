"""Terminal input: parsing its bytes, keyboard layouts, and ignoring keys that come too soon."""
