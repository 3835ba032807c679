package io.belfry.provider.akka;

import akka.actor.Address;
import akka.remote.artery.tcp.SSLEngineProvider;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import scala.Option;

/** Mutual TLS 1.3 for Artery. The context's trust manager decides who is let in. */
record Tls(SSLContext context) implements SSLEngineProvider {
    private static final String PROTOCOL = "TLSv1.3";
    private static final int CONNECT_MILLIS = 500;
    private static final int ANSWER_MILLIS = 1_000;

    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        SSLEngine engine = engine(false);
        engine.setNeedClientAuth(true);
        return engine;
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        return engine(true);
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
        return Option.empty();
    }

    /** Whether that node closes a TLS handshake unanswered, as Artery without TLS does. Tries twice, since a stopping node does so once. */
    boolean isHungUpOnBy(Address node) {
        var socket = new InetSocketAddress(
                node.getHost().orElseThrow(), node.getPort().orElseThrow());
        return Stream.of(socket, socket).allMatch(this::hangsUp);
    }

    private boolean hangsUp(InetSocketAddress node) {
        boolean connected = false;
        try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket()) {
            socket.setEnabledProtocols(new String[] {PROTOCOL});
            socket.setSoTimeout(ANSWER_MILLIS);
            socket.connect(node, CONNECT_MILLIS);
            connected = true;
            socket.startHandshake();
            return false;
        } catch (IOException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            return connected && (cause instanceof EOFException || cause instanceof SocketException);
        }
    }

    /** Without a peer's address no session is resumed, so each connection has its certificates checked. */
    private SSLEngine engine(boolean client) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(client);
        engine.setEnabledProtocols(new String[] {PROTOCOL});
        return engine;
    }
}
