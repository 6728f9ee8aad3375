package zombie;

/** Any piece: a player, under its team's name, or a zombie or a body. */
public class PlayerId {
    private final String name;
    private final int number;

    public PlayerId(String name, int number) {
        // Some entries compare names with ==.
        this.name = name.intern();
        this.number = number;
    }

    public String getName() {
        return name;
    }

    public int getNumber() {
        return number;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PlayerId
                && ((PlayerId) other).number == number
                && ((PlayerId) other).name.equals(name);
    }

    @Override
    public int hashCode() {
        return 31 * number + name.hashCode();
    }

    @Override
    public String toString() {
        return name + "#" + number;
    }
}
