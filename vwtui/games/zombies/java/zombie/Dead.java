package zombie;

import static zombie.Constants.VISION_RANGE;

/** The two names that no team may have, and what such a piece would do in a player's place. */
public enum Dead implements Player {
    DEADBODY, ZOMBIE;

    public static final String ZOMBIENAME = "Zombie";
    public static final String DEADBODYNAME = "DeadBody";

    @Override
    public Action doTurn(PlayerContext context) {
        if (this == DEADBODY) {
            return Move.STAY;
        }
        for (int radius = 0; radius <= VISION_RANGE; radius++) {
            for (int dx = -radius; dx <= radius; dx++) {
                for (int dy = -radius; dy <= radius; dy++) {
                    PlayerId piece = context.lookAround(dx, dy);
                    if (piece != null && !PlayerRegistry.isDeadOrUndead(piece.getName())) {
                        return Move.inDirection(dx, dy);
                    }
                }
            }
        }
        return Move.randomMove();
    }
}
