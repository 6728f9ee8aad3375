package player;

import static zombie.Constants.*;

import java.util.Arrays;
import zombie.*;

/** Written as 2014's entries were. It throws if the API is not as the contest's was. */
public class Veteran implements Player {
    static {
        System.out.println("loading");
    }

    @Override
    public Action doTurn(PlayerContext context) {
        System.out.println("thinking at " + context.getX() + "," + context.getY());
        PlayerId me = context.getId();
        PlayerId[][] field = context.getPlayField();
        check(me.getName() == "Veteran" && me.equals(new PlayerId("Veteran", me.getNumber())));
        check(field.length == VISION_WIDTH && me.equals(field[CENTRE_OF_VISION][CENTRE_OF_VISION]));
        check(context.shootablePlayers().contains(me) && context.lookAround(VISION_RANGE + 1, 0) == null);
        check(context.getBoardSize() == Math.ceil(Math.sqrt(2 * PLAYERS_PER_SPECIES / PLAYER_DENSITY)));
        check(context.getGameClock() > 0 || context.getBullets() == STARTING_BULLETS);
        check(Arrays.toString(Move.values()).startsWith("[NORTHEAST, NORTH, NORTHWEST, EAST, STAY"));
        check(Move.inDirection(-3, 9) == Move.SOUTHWEST && Move.NORTH.y == -1 && Move.EAST.x == 1);
        check(PlayerRegistry.isDeadOrUndead(Dead.ZOMBIENAME) && !PlayerRegistry.isDeadOrUndead("gunner"));
        check(new Shoot(me).getTarget() == me && Move.randomMove() != null);
        if (context.getGameClock() == 2) {
            throw new IllegalStateException("a \"slip\"");
        }
        for (int x = -SHOOT_RANGE; x <= SHOOT_RANGE && context.getBullets() > 0; x++) {
            for (int y = -SHOOT_RANGE; y <= SHOOT_RANGE; y++) {
                PlayerId piece = field[CENTRE_OF_VISION + x][CENTRE_OF_VISION + y];
                check(piece == context.lookAround(x, y));
                String name = piece == null ? Dead.DEADBODYNAME : piece.getName();
                if (!name.equals("Veteran") && !name.equals(Dead.DEADBODYNAME)) {
                    check(context.shootablePlayers().contains(piece));
                    return new Shoot(piece);
                }
            }
        }
        return Move.inDirection(context.getX() % 3 - 1, context.getY() % 3 - 1);
    }

    private static void check(boolean holds) {
        if (!holds) {
            throw new AssertionError("the API differs");
        }
    }
}
