package io.belfry.push.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.belfry.push.ScriptedServer;
import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.Pusher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Every name resolves to loopback here, where the test's own server listens. */
class DiallerTest {
    private final List<String> lookUps = new ArrayList<>();

    @AutoClose
    private final ScriptedServer server = ScriptedServer.silent();

    DiallerTest() throws IOException {}

    @Test
    void aNameIsLookedUpOnceAndThatAddressIsDialled() throws IOException {
        try (Socket socket = connector("hook.invalid, 127.0.0.1").dial("hook.invalid", server.port(), false)) {
            assertThat(socket.getInetAddress().isLoopbackAddress()).isTrue();
        }
        assertThat(lookUps).containsExactly("hook.invalid");
    }

    @Test
    void aListedNameThatResolvesToAnUnlistedLoopbackAddressIsRefused() {
        EndpointConnector connector = connector("hook.invalid");

        assertThatIOException()
                .isThrownBy(() -> connector.dial("hook.invalid", server.port(), false))
                .withMessageContaining("resolves to 127.0.0.1, which is not allowed");
        assertThat(connector.refused()).isTrue();
    }

    @Test
    void aNameThatIsNotListedIsNotEvenLookedUp() {
        assertThatIOException()
                .isThrownBy(() -> connector("hook.invalid, 127.0.0.1").dial("other.invalid", server.port(), false))
                .withMessageContaining("is not allowed");
        assertThat(lookUps).isEmpty();
    }

    @Test
    void theJvmsProxyIsNotUsed() throws IOException {
        ProxySelector original = ProxySelector.getDefault();
        try (ScriptedServer proxy = new ScriptedServer(Socket::close)) {
            ProxySelector.setDefault(new ProxySelector() {
                @Override
                public List<Proxy> select(URI uri) {
                    return List.of(new Proxy(
                            Proxy.Type.SOCKS, new InetSocketAddress(InetAddress.getLoopbackAddress(), proxy.port())));
                }

                @Override
                public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
            });

            connector("hook.invalid, 127.0.0.1")
                    .dial("127.0.0.1", server.port(), false)
                    .close();

            assertThat(proxy.connections()).isZero();
        } finally {
            ProxySelector.setDefault(original);
        }
    }

    @Test
    void hangingUpClosesItsSocketsAndRefusesMore() throws IOException {
        EndpointConnector connector = connector("hook.invalid, 127.0.0.1");
        Socket socket = connector.dial("127.0.0.1", server.port(), false);

        connector.hangUp();

        assertThat(socket.isClosed()).isTrue();
        assertThatIOException().isThrownBy(() -> connector.dial("127.0.0.1", server.port(), false));
    }

    private EndpointConnector connector(String allowed) {
        Pusher pusher = new Pusher() {
            @Override
            public Map<String, Integer> schemes() {
                return Map.of("test", server.port());
            }

            @Override
            public Link open(Endpoint endpoint) {
                return List::size;
            }
        };
        PushDestination destination = PushDestination.of(
                Map.of("push-endpoint", "test://hook.invalid"), Map.of("test", pusher), AllowList.parse(allowed));
        return new EndpointConnector(destination, name -> {
            lookUps.add(name);
            return new InetAddress[] {InetAddress.getLoopbackAddress()};
        });
    }
}
