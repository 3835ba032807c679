package io.belfry.provider.akka;

import io.belfry.provider.akka.Signal.Greeting;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides, tick by tick, how this node gets into one Akka cluster with all that it hears. Akka's seed nodes cannot do
 * that: they need the first of the list to be up, and never merge two clusters. Confined to the actor.
 */
final class Islands {
    sealed interface Move {}

    record Stay() implements Move {}

    /** Start an Akka cluster for the others to join. */
    record Found() implements Move {}

    record Join(long uid) implements Move {}

    /** End this actor system, so that the next can join the island of the named member. */
    record GiveWay(String member) implements Move {}

    /** End this actor system, which has got into no cluster. */
    record Retry() implements Move {}

    /** A new actor system mends whatever of Artery's has stalled without a word, as after a first handshake that was very slow. */
    static final int PATIENCE_TICKS = Ticks.inSeconds(45);

    /** After the first answer, how long the other listed members get to give theirs. */
    static final int LISTEN_TICKS = 3;

    /** Views that overlap usually differ only because gossip is under way. */
    static final int GOSSIP_TICKS = Ticks.inSeconds(5);

    private static final Comparator<Greeting> STRENGTH =
            Comparator.comparing(Greeting::rank).thenComparingLong(Greeting::uid);

    private int listened;
    private int waited;
    private Map<Long, Integer> ticksApart = Map.of();

    /**
     * Call once a tick.
     *
     * @param heard the latest greetings of the nodes that are answering
     * @param heardAll whether every listed member is among them
     */
    Move next(Greeting self, List<Greeting> heard, boolean heardAll) {
        return self.joined() ? merge(self, heard) : enter(self, heard, heardAll);
    }

    private Move enter(Greeting self, List<Greeting> heard, boolean heardAll) {
        boolean listsNobody = heardAll && heard.isEmpty();
        waited = listsNobody ? 0 : waited + 1;
        if (waited > PATIENCE_TICKS) {
            return new Retry();
        }
        // A node that hears nobody founds nothing, so it can later join anyone without a new actor system.
        listened = heard.isEmpty() ? 0 : listened + 1;
        if (heard.isEmpty() || (!heardAll && listened <= LISTEN_TICKS)) {
            return new Stay();
        }
        var strongest = heard.stream().filter(Greeting::joined).max(STRENGTH);
        if (strongest.isPresent()) {
            return new Join(strongest.get().uid());
        }
        return heard.stream().allMatch(other -> self.uid() < other.uid()) ? new Found() : new Stay();
    }

    private Move merge(Greeting self, List<Greeting> heard) {
        var apart = new HashMap<Long, Integer>();
        for (Greeting other : heard) {
            boolean together =
                    self.members().contains(other.uid()) && other.members().contains(self.uid());
            if (other.joined() && !together) {
                int ticks = ticksApart.getOrDefault(other.uid(), 0) + 1;
                apart.put(other.uid(), ticks);
                boolean certain = ticks > GOSSIP_TICKS || Collections.disjoint(self.members(), other.members());
                if (certain && STRENGTH.compare(other, self) > 0) {
                    return new GiveWay(other.name());
                }
            }
        }
        ticksApart = apart;
        return new Stay();
    }
}
