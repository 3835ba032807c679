package io.belfry.push.endpoint;

import io.belfry.model.internal.Words;
import io.belfry.spi.push.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A destination as one link sees it. It keeps hold of that link's sockets, so that any thread can end a wait on them. */
public final class EndpointConnector implements Endpoint {
    private static final Logger LOG = LoggerFactory.getLogger(EndpointConnector.class);
    private static final int CONNECT_MILLIS = 10_000;

    interface Resolver {
        InetAddress[] resolve(String name) throws UnknownHostException;
    }

    private final PushDestination destination;
    private final Resolver resolver;
    private final List<Socket> sockets = new ArrayList<>();
    private boolean hungUp;
    private volatile boolean refused;

    /** Creates a connector, which opens no socket until it is asked to dial. */
    public EndpointConnector(PushDestination destination) {
        this(destination, InetAddress::getAllByName);
    }

    EndpointConnector(PushDestination destination, Resolver resolver) {
        this.destination = destination;
        this.resolver = resolver;
    }

    @Override
    public String scheme() {
        return destination.url.scheme();
    }

    @Override
    public String host() {
        return destination.url.host().text();
    }

    @Override
    public int port() {
        return destination.port;
    }

    @Override
    public String resource() {
        return destination.url.resource();
    }

    @Override
    public Optional<String> user() {
        return destination.user;
    }

    @Override
    public Optional<String> password() {
        return destination.password;
    }

    @Override
    public Optional<String> attribute(String name) {
        return destination.attribute(name);
    }

    @Override
    public int number(String name, int fallback) {
        return attribute(name).map(digits -> Words.positive(name, digits)).orElse(fallback);
    }

    @Override
    public String choice(String name, List<String> words) {
        return destination.choice(name, words);
    }

    @Override
    public void requireAllowed(String host, int port) {
        destination.allowed.require(host, port);
    }

    @Override
    public Socket dial(String written, int port, boolean tls) throws IOException {
        refused = false;
        try {
            requireOpen();
            EndpointHost host = destination.allowed.require(written, port);
            Socket socket = connect(host, port);
            return tls ? shakeHands(socket, host, port) : socket;
        } catch (IllegalArgumentException e) {
            refused = true;
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Whether its last dial was refused on this side, which is no fault of a record. */
    public boolean refused() {
        return refused;
    }

    private Socket connect(EndpointHost host, int port) throws IOException {
        IOException failure = null;
        for (InetAddress address : addresses(host, port)) {
            Socket socket = newSocket();
            try {
                socket.setTcpNoDelay(true);
                socket.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
                return socket;
            } catch (IOException e) {
                socket.close();
                failure = failure == null ? e : failure;
            }
        }
        throw new IOException("Cannot connect to " + host.text() + ":" + port, failure);
    }

    private Socket shakeHands(Socket socket, EndpointHost host, int port) throws IOException {
        try {
            return destination.trust.shakeHands(socket, host, port);
        } catch (IOException e) {
            socket.close();
            throw new IOException("TLS with " + host.text() + ":" + port + " failed", e);
        }
    }

    private List<InetAddress> addresses(EndpointHost host, int port) throws IOException {
        if (host.address() != null) {
            return List.of(host.address());
        }
        InetAddress[] found;
        try {
            found = resolver.resolve(host.text());
        } catch (UnknownHostException e) {
            throw new IOException("The host " + host.text() + " does not resolve.");
        }
        List<InetAddress> allowed = Arrays.stream(found)
                .filter(address -> destination.allowed.allowsAt(host, address, port))
                .toList();
        if (allowed.isEmpty()) {
            throw new IllegalArgumentException("The host " + host.text() + " resolves to " + found[0].getHostAddress()
                    + ", which is not allowed. If that is meant, add the address to " + AllowList.SETTING + ".");
        }
        return allowed;
    }

    private synchronized void requireOpen() throws IOException {
        if (hungUp) {
            throw new IOException("The link is closed.");
        }
    }

    private synchronized Socket newSocket() throws IOException {
        requireOpen();
        sockets.removeIf(Socket::isClosed);
        Socket socket = new Socket(Proxy.NO_PROXY);
        sockets.add(socket);
        return socket;
    }

    /** Closes its sockets and refuses more. These are the ones beneath TLS, whose closing cannot block. */
    public synchronized void hangUp() {
        hungUp = true;
        for (Socket socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                LOG.trace("A socket did not close cleanly.", e);
            }
        }
        sockets.clear();
    }
}
