package zombie;

/** What a player does with its turn: a {@link Move} or a {@link Shoot}. */
public interface Action {}
