package io.belfry.impl.cluster;

import io.belfry.impl.keys.Protection;
import io.belfry.impl.settings.Settings;
import io.belfry.spi.ClusterKeys;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;

/** The part of the settings that a provider sees. */
record ProviderPlan(
        String clusterName,
        MemberAddress self,
        List<MemberAddress> members,
        boolean insecureNetwork,
        Protection protection)
        implements ClusterPlan {

    /** Returns nothing if the list of members leaves this one out. */
    static Optional<ProviderPlan> of(Settings settings, Protection protection) {
        return settings.members().stream()
                .filter(member -> member.name().equals(settings.memberName()))
                .findAny()
                .map(self -> new ProviderPlan(
                        settings.clusterName(), self, settings.members(), settings.insecureNetwork(), protection));
    }

    /** Whether a session that was opened for the other plan can go on under this one. */
    boolean continues(ProviderPlan other) {
        return self.equals(other.self)
                && insecureNetwork == other.insecureNetwork
                && protection.equals(other.protection);
    }

    @Override
    public Optional<ClusterKeys> keys() throws IOException {
        if (protection instanceof Protection.Broken broken) {
            throw new IOException(broken.why());
        }
        return protection instanceof Protection.Keyed keyed ? Optional.of(keyed.keys()) : Optional.empty();
    }

    @Override
    public InetAddress bindAddress() throws IOException {
        return keys().isPresent() ? resolve() : unsecuredBindAddress();
    }

    @Override
    public InetAddress unsecuredBindAddress() throws IOException {
        boolean keyed = keys().isPresent();
        InetAddress address = resolve();
        if (!address.isLoopbackAddress() && !insecureNetwork) {
            throw new IOException("This member's address " + self + " is not a loopback address, and "
                    + (keyed
                            ? "this provider does not protect its port with the cluster's keys. On"
                            : "anybody who can reach that port could read and publish events. Make keys with "
                                    + "belfry:keys-create and name them in the setting keys, or, on")
                    + " a network that you trust, set insecure.network=true.");
        }
        return address;
    }

    private InetAddress resolve() throws IOException {
        try {
            return InetAddress.getAllByName(self.host())[0];
        } catch (UnknownHostException e) {
            throw new IOException("This member's host " + self.host() + " does not resolve.", e);
        }
    }
}
