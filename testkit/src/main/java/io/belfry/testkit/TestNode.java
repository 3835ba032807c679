package io.belfry.testkit;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;

/** One member of a {@link TestCluster}. The services that it returns are valid only until the member stops or crashes. */
public final class TestNode {
    private final TestHosts hosts;
    private final TestHost host;

    TestNode(TestHosts hosts, TestHost host) {
        this.hosts = hosts;
        this.host = host;
    }

    /** Its name, such as {@code node-1}. */
    public String name() {
        return host.name();
    }

    /** The service, as a bundle called {@code test} would get it. */
    public NotificationProviderService broker() {
        return host.client();
    }

    /** What an operator sees of it. */
    public BrokerView view() {
        return host.broker().view();
    }

    /** Changes one setting, as in {@code io.belfry.cfg}. The names of the member and cluster need it stopped. */
    public void set(String key, Object value) {
        host.set(key, value);
    }

    /** Holds its frames, both ways, until the cluster is {@link TestCluster#heal healed}. Nobody notices. */
    public void freeze() {
        hosts.network().freeze(name());
    }

    /** Ends it without a word to the others, and returns once they have noticed. */
    public void crash() {
        host.crash();
        hosts.awaitMembership();
    }

    /** Stops it cleanly, and returns once the others have noticed. */
    public void stop() {
        host.stop();
        hosts.awaitMembership();
    }

    /** Starts it again, with no subscription, and returns once it has met the others. */
    public void start() {
        host.start();
        hosts.awaitMembership();
    }

    TestHost host() {
        return host;
    }
}
