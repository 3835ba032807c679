package io.belfry.provider.amqp;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.net.InetAddress;
import java.util.List;

record AmqpTestPlan(String clusterName, MemberAddress self, boolean insecureNetwork) implements ClusterPlan {
    record Seat(String name, String host, int port) implements MemberAddress {}

    static AmqpTestPlan of(String cluster, String self) {
        return new AmqpTestPlan(cluster, seat(self), false);
    }

    private static MemberAddress seat(String name) {
        return new Seat(name, "127.0.0.1", 1);
    }

    @Override
    public List<MemberAddress> members() {
        return List.of(seat("a"), seat("b"), seat("c"));
    }

    @Override
    public InetAddress unsecuredBindAddress() {
        throw new AssertionError("This provider opens no port.");
    }
}
