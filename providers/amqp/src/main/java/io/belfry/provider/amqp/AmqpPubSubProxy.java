package io.belfry.provider.amqp;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames through an AMQP 0-9-1 broker, and opens no port of its own. It is immutable, works with or without
 * OSGi, and is safe for any thread.
 */
public final class AmqpPubSubProxy implements DistributedPubSubProxy {
    private final @Nullable String uri;
    private final @Nullable String username;
    private final @Nullable String password;

    /**
     * Starts and checks nothing. {@link #open} does both, since its complaints reach the operator.
     *
     * @param uri such as {@code amqps://broker.example.com:5671/vhost}, without a user name or password
     */
    public AmqpPubSubProxy(@Nullable String uri, @Nullable String username, @Nullable String password) {
        this.uri = uri;
        this.username = username;
        this.password = password;
    }

    @Override
    public String name() {
        return "amqp";
    }

    @Override
    public ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException {
        return AmqpSession.open(
                BrokerEndpoint.parse(uri, username, password, InetAddress::getAllByName), plan, listener);
    }
}
