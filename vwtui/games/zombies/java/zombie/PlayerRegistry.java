package zombie;

/** Tells the living from the dead. */
public final class PlayerRegistry {
    private PlayerRegistry() {}

    public static boolean isDeadOrUndead(String name) {
        return Dead.ZOMBIENAME.equals(name) || Dead.DEADBODYNAME.equals(name);
    }
}
