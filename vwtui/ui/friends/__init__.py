"""The screens for playing with friends. The host and the guests see the same ones."""
