package io.belfry.provider.akka;

import akka.cluster.Cluster;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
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
    private static final int GIVE_UP_TICKS = Ticks.inSeconds(300);

    private final Cluster cluster;
    private Map<UniqueAddress, Integer> ticksSilent = Map.of();

    Downing(Cluster cluster) {
        this.cluster = cluster;
    }

    void tick(List<Member> members) {
        // Akka downs a restarted node's predecessor by itself. But it removes that, and lets the node in, only
        // once every other member has either agreed or been downed too.
        boolean removalWaits = members.stream().anyMatch(Downing::isDown);
        var silent = new HashMap<UniqueAddress, Integer>();
        for (Member member : members) {
            if (!isDown(member) && !cluster.failureDetector().isAvailable(member.address())) {
                int ticks = ticksSilent.getOrDefault(member.uniqueAddress(), 0) + 1;
                silent.put(member.uniqueAddress(), ticks);
                if (ticks > (removalWaits ? IN_THE_WAY_TICKS : GIVE_UP_TICKS)) {
                    cluster.down(member.address());
                }
            }
        }
        ticksSilent = silent;
    }

    static boolean isDown(Member member) {
        return member.status().equals(MemberStatus.down());
    }
}
