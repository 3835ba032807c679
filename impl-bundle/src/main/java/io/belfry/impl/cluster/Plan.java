package io.belfry.impl.cluster;

import io.belfry.impl.settings.Settings;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;

/** The part of the settings that a provider sees. */
record Plan(String clusterName, MemberAddress self, List<MemberAddress> members, boolean insecureNetwork)
        implements ClusterPlan {

    /** Returns nothing if the list of members leaves this one out. */
    static Optional<Plan> of(Settings settings) {
        return settings.members().stream()
                .filter(member -> member.name().equals(settings.memberName()))
                .findAny()
                .map(self -> new Plan(settings.clusterName(), self, settings.members(), settings.insecureNetwork()));
    }

    /** Whether a session that was opened for the other plan can go on under this one. */
    boolean continues(Plan other) {
        return self.equals(other.self) && insecureNetwork == other.insecureNetwork;
    }

    @Override
    public InetAddress unsecuredBindAddress() throws IOException {
        InetAddress address;
        try {
            address = InetAddress.getAllByName(self.host())[0];
        } catch (UnknownHostException e) {
            throw new IOException("This member's host " + self.host() + " does not resolve.", e);
        }
        if (!address.isLoopbackAddress() && !insecureNetwork) {
            throw new IOException("This member's address " + self + " is not a loopback address, and anybody who can "
                    + "reach that port could read and publish events. On a network that you trust, set "
                    + "insecure.network=true.");
        }
        return address;
    }
}
