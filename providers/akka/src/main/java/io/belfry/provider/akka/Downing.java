package io.belfry.provider.akka;

import akka.cluster.Cluster;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.cluster.Reachability;
import akka.cluster.UniqueAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Removes silent members from the Akka cluster, as late as possible: until then, one that was only frozen or cut off
 * comes back as it is. No majority is needed, since Belfry's providers guard no state. Confined to the actor.
 */
final class Downing {
    private static final int IN_THE_WAY_TICKS = Ticks.inSeconds(2);
    private static final int HEARD_BY_OTHERS_TICKS = Ticks.inSeconds(15);

    private static final int REDIAL_TICKS = Ticks.inSeconds(5);

    private final Cluster cluster;
    private final int giveUpTicks;
    private Map<UniqueAddress, Integer> ticksSilent = Map.of();
    private int ticksWaiting;

    Downing(Cluster cluster) {
        this.cluster = cluster;
        this.giveUpTicks = Ticks.inSeconds((int) cluster.system()
                .settings()
                .config()
                .getDuration("belfry.give-up-after")
                .toSeconds());
    }

    void tick(List<Member> members) {
        // Akka downs a restarted node's predecessor by itself. But it removes that, and lets the node in, only
        // once every other member has either agreed or been downed too.
        ticksWaiting = members.stream().anyMatch(Downing::isDown) ? ticksWaiting + 1 : 0;
        var silent = new HashMap<UniqueAddress, Integer>();
        for (Member member : members) {
            if (!isDown(member) && !answers(member)) {
                int ticks = ticksSilent.getOrDefault(member.uniqueAddress(), 0) + 1;
                silent.put(member.uniqueAddress(), ticks);
                // Downing is gossiped, so it would also remove the member from nodes that still hear it.
                if (isHeardByAnother(member, members)
                        ? ticksWaiting > HEARD_BY_OTHERS_TICKS
                        : ticks > (ticksWaiting > 0 ? IN_THE_WAY_TICKS : giveUpTicks)) {
                    cluster.down(member.address());
                } else if (ticks % REDIAL_TICKS == 0) {
                    ArteryConnections.redial(cluster.system(), member.address());
                }
            }
        }
        ticksSilent = silent;
    }

    static boolean isDown(Member member) {
        return member.status().equals(MemberStatus.down());
    }

    private boolean answers(Member member) {
        return cluster.failureDetector().isAvailable(member.address());
    }

    private boolean isHeardByAnother(Member silent, List<Member> members) {
        Reachability gossiped = cluster.readView().reachability();
        return members.stream()
                .filter(other -> !other.uniqueAddress().equals(cluster.selfUniqueAddress()) && !isDown(other))
                .filter(other -> answers(other) && cluster.failureDetector().isMonitoring(other.address()))
                .anyMatch(other -> gossiped.isReachable(other.uniqueAddress(), silent.uniqueAddress()));
    }
}
