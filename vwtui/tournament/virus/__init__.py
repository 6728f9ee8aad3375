"""What only Virus Wars has many matches for."""
