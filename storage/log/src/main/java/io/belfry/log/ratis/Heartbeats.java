package io.belfry.log.ratis;

import io.belfry.runtime.internal.Platform;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.leader.LogAppender;

/** On the leader: has Ratis's appenders send heartbeats sooner than they would. Safe for any thread. */
final class Heartbeats {
    /** Time for the next entry, which would carry the commit index for nothing. */
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** From here on Ratis's own heartbeats are soon enough. */
    private static final long LAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Platform platform;
    private final Map<RaftPeerId, LogAppender> appenders = new ConcurrentHashMap<>();
    private volatile long committed;

    Heartbeats(Platform platform) {
        this.platform = platform;
    }

    void add(LogAppender appender) {
        appenders.put(appender.getFollowerId(), appender);
    }

    void sendNow() {
        appenders.values().forEach(LogAppender::triggerHeartbeat);
    }

    /** Ratis tells followers of a commit only with the next entry or heartbeat, which can be a second later. Until then they cannot apply it. */
    void announce(long index) {
        committed = index;
        if (appenders.values().stream().anyMatch(LogAppender::isRunning)) {
            announceAfter(index, FIRST_PAUSE_NANOS);
        }
    }

    /** It is repeated, since a follower takes a commit index only as far as it has synced its log. */
    private void announceAfter(long index, long pause) {
        platform.schedule(
                () -> {
                    List<LogAppender> behind = appenders.values().stream()
                            .filter(appender -> committed == index
                                    && appender.isRunning()
                                    && appender.getFollower().getCommitIndex() < index)
                            .toList();
                    behind.stream()
                            .filter(appender -> pause > FIRST_PAUSE_NANOS
                                    || appender.getFollower().getNextIndex() <= index + 1)
                            .forEach(LogAppender::triggerHeartbeat);
                    if (!behind.isEmpty() && pause < LAST_PAUSE_NANOS) {
                        announceAfter(index, 8 * pause);
                    }
                },
                pause);
    }
}
