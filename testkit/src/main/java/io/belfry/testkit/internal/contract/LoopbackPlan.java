package io.belfry.testkit.internal.contract;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** A plan whose members are all on loopback. */
public record LoopbackPlan(String clusterName, MemberAddress self, List<MemberAddress> members) implements ClusterPlan {
    @Override
    public boolean insecureNetwork() {
        return false;
    }

    @Override
    public InetAddress unsecuredBindAddress() throws IOException {
        return InetAddress.getAllByName(self.host())[0];
    }
}
