package zombie;

/** The numbers in the rules. */
public class Constants {
    public static final int PLAYERS_PER_SPECIES = 50;
    public static final double PLAYER_DENSITY = 0.06;
    public static final int STARTING_BULLETS = 3;
    public static final int SHOOT_RANGE = 5;
    public static final int VISION_RANGE = 8;
    public static final int VISION_WIDTH = 17;
    public static final int CENTRE_OF_VISION = 8;

    private Constants() {}
}
