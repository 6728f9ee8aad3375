package zombie;

import java.util.Objects;

/** A shot. It costs a bullet even if the target is out of range, gone or null. */
public class Shoot implements Action {
    private final PlayerId target;

    public Shoot(PlayerId target) {
        this.target = target;
    }

    public PlayerId getTarget() {
        return target;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Shoot && Objects.equals(((Shoot) other).target, target);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(target);
    }
}
