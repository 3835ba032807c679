package io.belfry.provider.akka;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

record Plan(String clusterName, MemberAddress self, List<MemberAddress> members) implements ClusterPlan {
    record Seat(String name, String host, int port) implements MemberAddress {}

    @Override
    public boolean insecureNetwork() {
        return false;
    }

    @Override
    public InetAddress unsecuredBindAddress() throws IOException {
        return InetAddress.getByName(self.host());
    }
}
