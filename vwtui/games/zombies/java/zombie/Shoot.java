package zombie;

/** A shot. It costs a bullet even if the target is out of range or gone. */
public class Shoot implements Action {
    private final PlayerId target;

    public Shoot(PlayerId target) {
        this.target = target;
    }

    public PlayerId getTarget() {
        return target;
    }
}
