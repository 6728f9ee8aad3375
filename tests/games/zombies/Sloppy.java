package player;

import zombie.*;

/** Never moves or hits, by every means that 2014's controller let pass. */
public class Sloppy implements Player {
    @Override
    public Action doTurn(PlayerContext context) {
        int clock = context.getGameClock();
        PlayerId me = context.getId();
        if (clock == 1 && context.getBullets() != Constants.STARTING_BULLETS - 1) {
            throw new AssertionError("a shot at null must cost a bullet");
        }
        if (!new Shoot(me).equals(new Shoot(me)) || new Shoot(me).hashCode() != me.hashCode()) {
            throw new AssertionError("shots at one piece must be equal");
        }
        Action[] answers = {
            new Shoot(null), null, new Action() {}, Dead.DEADBODY.doTurn(context), Dead.ZOMBIE.doTurn(context)
        };
        return answers[clock % answers.length];
    }
}
