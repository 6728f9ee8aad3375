package zombie;

import java.util.Random;

/** A step. x grows eastward and y southward. Entries break ties by the order of the values. */
public enum Move implements Action {
    NORTHEAST, NORTH, NORTHWEST,
    EAST, STAY, WEST,
    SOUTHEAST, SOUTH, SOUTHWEST;

    /** Seeded by the game, so that a seed replays an entry's random moves too. */
    static final Random DICE = new Random();

    private static final Move[] ALL = values();

    public final int x = 1 - ordinal() % 3;
    public final int y = ordinal() / 3 - 1;

    /** One of the nine moves, STAY included. */
    public static Move randomMove() {
        return ALL[DICE.nextInt(ALL.length)];
    }

    /** The move that has the signs of this offset. */
    public static Move inDirection(int dx, int dy) {
        return ALL[3 * (Integer.signum(dy) + 1) + 1 - Integer.signum(dx)];
    }
}
