package io.belfry.log.ratis;

import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcFactory;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;

/**
 * Ratis's gRPC transport, with a {@link SteadyAppender} for each follower, on which {@link Heartbeats} can trigger heartbeats.
 * Ratis instantiates it by class name.
 */
public final class GrpcTransport implements RpcType {
    @Override
    public String name() {
        return GrpcTransport.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
        return new GrpcFactory(parameters) {
            @Override
            public LogAppender newLogAppender(RaftServer.Division leader, LeaderState state, FollowerInfo follower) {
                LogAppender appender = new SteadyAppender(leader, state, follower);
                ((RatisStateMachine) leader.getStateMachine()).heartbeats().add(appender);
                return appender;
            }
        };
    }
}
