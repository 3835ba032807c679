package io.belfry.provider.amqp;

import io.belfry.spi.DistributedPubSubProxy;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts the members a, b and c of a cluster of its own, and closes them after the test. */
final class AmqpNodes implements AfterEachCallback {
    final TestBroker broker = TestBroker.shared();
    final String cluster = UUID.randomUUID().toString();

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    AmqpNode start(String name) throws IOException {
        return start(name, broker.uri());
    }

    AmqpNode start(String name, String uri) throws IOException {
        return start(AmqpTestPlan.of(cluster, name), new AmqpPubSubProxy(uri, TestBroker.USER, broker.password()));
    }

    AmqpNode start(AmqpTestPlan plan, DistributedPubSubProxy provider) throws IOException {
        AmqpNode node = new AmqpNode();
        node.session = provider.open(plan, node);
        opened.push(node.session);
        return node;
    }

    TcpRelay relay() throws IOException {
        return relay(ServerSocketFactory.getDefault());
    }

    TcpRelay relay(ServerSocketFactory sockets) throws IOException {
        TcpRelay relay = new TcpRelay(sockets, broker.port());
        opened.push(relay);
        return relay;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
