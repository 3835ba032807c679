package io.belfry.push;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import javax.net.ServerSocketFactory;

/** A port on loopback that treats each connection as a test says, for what no real server would do. */
public final class ScriptedServer implements AutoCloseable {
    public interface Script {
        void play(Socket socket) throws IOException;
    }

    private final ServerSocket server;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public ScriptedServer(Script script) throws IOException {
        this(ServerSocketFactory.getDefault(), script);
    }

    public ScriptedServer(ServerSocketFactory factory, Script script) throws IOException {
        server = factory.createServerSocket(0, 256, InetAddress.getLoopbackAddress());
        threads.execute(() -> accept(script));
    }

    /** Reads all that it is sent, and never answers. */
    public static ScriptedServer silent() throws IOException {
        return new ScriptedServer(ScriptedServer::drain);
    }

    /** Passes everything on to another port of loopback, and back. */
    public static ScriptedServer relay(ServerSocketFactory factory, int port) throws IOException {
        return new ScriptedServer(factory, near -> relayUntil(near, port, sent -> false));
    }

    /** Relays until the client closes or, which returns true, sends what the test picks. That is not passed on. */
    public static boolean relayUntil(Socket near, int port, Predicate<String> picked) throws IOException {
        try (Socket far = new Socket(InetAddress.getLoopbackAddress(), port)) {
            near.setTcpNoDelay(true);
            far.setTcpNoDelay(true);
            new Thread(() -> play(far, same -> same.getInputStream().transferTo(near.getOutputStream()))).start();
            byte[] buffer = new byte[8192];
            for (int length; (length = near.getInputStream().read(buffer)) > 0; ) {
                if (picked.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
                    return true;
                }
                far.getOutputStream().write(buffer, 0, length);
            }
            return false;
        }
    }

    /** Returns once the other side has closed. */
    public static void drain(Socket socket) throws IOException {
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }

    public int port() {
        return server.getLocalPort();
    }

    /** How many it has ever accepted. */
    public int connections() {
        return sockets.size();
    }

    public long openConnections() {
        return sockets.stream().filter(socket -> !socket.isClosed()).count();
    }

    public void dropConnections() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void accept(Script script) {
        try {
            while (true) {
                Socket socket = server.accept();
                sockets.add(socket);
                threads.execute(() -> play(socket, script));
            }
        } catch (IOException e) {
            // The server was closed.
        }
    }

    private static void play(Socket socket, Script script) {
        try (socket) {
            script.play(socket);
        } catch (IOException e) {
            // One side has hung up.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        dropConnections();
        threads.shutdown();
    }
}
