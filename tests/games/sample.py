"""The built-in bots that a test of every bot plays."""


def sample_of(bots):
    """Every plain bot, and each style once, since a style is the same at every level."""
    return list({bot.rpartition(":")[2]: bot for bot in bots}.values())
