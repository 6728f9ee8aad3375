package zombie;

/** The two names that no team may have. */
public final class Dead {
    public static final String ZOMBIENAME = "Zombie";
    public static final String DEADBODYNAME = "DeadBody";

    private Dead() {}
}
