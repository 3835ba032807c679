package io.belfry.provider.akka;

import java.util.Set;

/** What nodes tell each other beside frames. A uid is Akka's number for one actor system. */
sealed interface Signal {
    /**
     * Says who the sender is and where it stands.
     *
     * @param members the uids in its Akka cluster, its own included; none before it has joined one
     */
    record Greeting(String cluster, String name, long uid, Set<Long> members, Rank rank, boolean wantsReply)
            implements Signal {
        boolean joined() {
            return !members.isEmpty();
        }
    }

    /** The sender's actor system is ending. Follows its last frame. */
    record Farewell(long uid) implements Signal {}
}
