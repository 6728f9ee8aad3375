package player;

import static zombie.Constants.*;

import java.util.HashSet;
import java.util.Set;
import zombie.*;

/** Runs from the nearest zombie, and shoots it when it is about to bite. */
public class Starter implements Player {
    // One object plays the whole team, so whatever it remembers, every player knows.
    private final Set<PlayerId> alreadyShot = new HashSet<>();

    @Override
    public Action doTurn(PlayerContext context) {
        for (int distance = 1; distance <= VISION_RANGE; distance++) {
            for (int dx = -distance; dx <= distance; dx++) {
                for (int dy = -distance; dy <= distance; dy++) {
                    PlayerId piece = context.lookAround(dx, dy);
                    if (!isZombie(piece) || alreadyShot.contains(piece)) {
                        continue;
                    }
                    if (distance == 2 && context.getBullets() > 0) {
                        alreadyShot.add(piece);
                        return new Shoot(piece);
                    }
                    return Move.inDirection(-dx, -dy);
                }
            }
        }
        return Move.randomMove();
    }

    private static boolean isZombie(PlayerId piece) {
        return piece != null && piece.getName().equals(Dead.ZOMBIENAME);
    }
}
