package io.belfry.log.ratis;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.LifeCycle;

/** Recognises the states that Ratis does not get a replica out of. {@link #isWedged} is for one thread. */
final class RatisFaults {
    /** Since when the replica has been unable to take part in an election. */
    private OptionalLong wedgedSince = OptionalLong.empty();

    /** Whether only a restart lets it vote and campaign again. A sound one can look so for a moment, as after a freeze. */
    boolean isWedged(RaftServer.Division held, boolean isCaughtUpVoter) {
        boolean wedged = countsACallForGood(held) || (isCaughtUpVoter && isHalfStarted(held));
        long now = System.nanoTime();
        wedgedSince = wedged ? OptionalLong.of(wedgedSince.orElse(now)) : OptionalLong.empty();
        return now - wedgedSince.orElse(now) > TimeUnit.SECONDS.toNanos(1);
    }

    /** Whether the leader that it names may be long gone. */
    static boolean hasLostTouch(RaftServer.Division held) {
        return isCutOff(held) || leaderSilenceMillis(held) >= RatisTuning.CUT_OFF_MILLIS;
    }

    static List<ServerRpcProto> followersOf(RaftServer.Division leader) {
        return leader.getInfo().getRoleInfoProto().getLeaderInfo().getFollowerInfoList();
    }

    /**
     * Whether it leads without having heard from a majority. Ratis checks that only while nothing is appended, so
     * retries would keep such a leader in office for ever. They stop when no leader is known, and it then steps down.
     */
    private static boolean isCutOff(RaftServer.Division held) {
        if (!held.getInfo().isLeader()) {
            return false;
        }
        List<String> voters = RaftMembership.of(held.getRaftConf()).voters();
        long unheard = followersOf(held).stream()
                .filter(follower -> follower.getLastRpcElapsedTimeMs() > RatisTuning.CUT_OFF_MILLIS
                        && voters.contains(follower.getId().getId().toStringUtf8()))
                .count();
        return 2 * unheard >= voters.size();
    }

    /**
     * A follower starts no election while Ratis counts a call of its leader's as under way, and a snapshot's chunk that is
     * stale or out of order stays counted for good. If that follower has the longest log, nobody else can win.
     */
    private static boolean countsACallForGood(RaftServer.Division held) {
        return held.getInfo().isFollower()
                && leaderSilenceMillis(held) >= RatisTuning.ELECTION_MILLIS
                && held.getInfo().getRoleInfoProto().getFollowerInfo().getOutstandingOp() != 0;
    }

    /**
     * A replica with a new disk neither votes nor campaigns until a leader tells it that it has caught up. A leader that has restarted its
     * appender, as after a failed transfer, never does. A restart helps: the replica then reads from its log that it is a voter.
     */
    private static boolean isHalfStarted(RaftServer.Division held) {
        return held.getInfo().getLifeCycleState() == LifeCycle.State.STARTING;
    }

    /** The time since a follower last heard from its leader, or 0 if the replica is not a follower. */
    private static long leaderSilenceMillis(RaftServer.Division held) {
        return held.getInfo().isLeader()
                ? 0
                : held.getInfo()
                        .getRoleInfoProto()
                        .getFollowerInfo()
                        .getLeaderInfo()
                        .getLastRpcElapsedTimeMs();
    }
}
