package io.belfry.log.ratis;

import org.apache.ratis.grpc.server.GrpcLogAppender;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.raftlog.RaftLogIOException;
import org.jspecify.annotations.Nullable;

/**
 * Sends the log to one follower, and finishes a batch before it sends a heartbeat. Ratis's own appender drops the batch that it is
 * reading whenever a heartbeat is triggered. Under load that is every millisecond, so a follower that is far behind would get nothing else.
 */
final class SteadyAppender extends GrpcLogAppender {
    private static final long NO_BATCH = -1;

    /** While a request is built: the time to the next heartbeat when it was begun. */
    private volatile long waitAtStart = NO_BATCH;

    private volatile boolean answersTrigger;

    SteadyAppender(RaftServer.Division leader, LeaderState state, FollowerInfo follower) {
        super(leader, state, follower);
    }

    @Override
    public @Nullable AppendEntriesRequestProto newAppendEntriesRequest(long callId, boolean heartbeat)
            throws RaftLogIOException {
        waitAtStart = Math.max(0, super.getHeartbeatWaitTimeMs());
        answersTrigger = heartbeat || waitAtStart == 0;
        try {
            return super.newAppendEntriesRequest(callId, heartbeat);
        } finally {
            waitAtStart = NO_BATCH;
        }
    }

    @Override
    public long getHeartbeatWaitTimeMs() {
        long wait = waitAtStart;
        return wait == NO_BATCH ? super.getHeartbeatWaitTimeMs() : wait;
    }

    /**
     * Goes back as far as the follower asks. Ratis would stop at what it has once confirmed, and after a heartbeat's refusal always does,
     * so a follower that has lost its disk or the end of its log would never catch up under load.
     */
    @Override
    protected long getNextIndexForInconsistency(long requestFirstIndex, long replyNextIndex) {
        return replyNextIndex == requestFirstIndex && replyNextIndex > 0 ? replyNextIndex - 1 : replyNextIndex;
    }

    /** A heartbeat that was triggered during a batch follows it, since a read counts only requests that were begun after it. */
    @Override
    protected void resetHeartbeatTrigger() {
        if (answersTrigger) {
            super.resetHeartbeatTrigger();
        }
    }
}
