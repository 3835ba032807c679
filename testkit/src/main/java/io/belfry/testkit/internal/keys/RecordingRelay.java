package io.belfry.testkit.internal.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A relay to a port on loopback, which keeps all that it carries. Safe for any thread. */
public final class RecordingRelay implements AutoCloseable {
    private final ServerSocket server;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<ByteArrayOutputStream> streams = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Starts on a free port. */
    public RecordingRelay(int target) throws IOException {
        server = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());
        threads.execute(() -> accept(target));
    }

    public int port() {
        return server.getLocalPort();
    }

    /** Whether the text has crossed, in either direction. */
    public boolean saw(String text) {
        return streams.stream().anyMatch(stream -> stream.toString(ISO_8859_1).contains(text));
    }

    public long bytes() {
        return streams.stream().mapToLong(ByteArrayOutputStream::size).sum();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdown();
    }

    private void accept(int target) {
        while (!server.isClosed()) {
            try {
                Socket caller = server.accept();
                sockets.add(caller);
                threads.execute(() -> join(caller, target));
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void join(Socket caller, int target) {
        try (caller;
                Socket callee = new Socket(server.getInetAddress(), target)) {
            sockets.add(callee);
            threads.execute(() -> copy(callee, caller));
            copy(caller, callee);
        } catch (IOException absent) {
            // Closing tells the caller.
        }
    }

    private void copy(Socket from, Socket to) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        streams.add(kept);
        byte[] buffer = new byte[16_384];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int n; (n = from.getInputStream().read(buffer)) >= 0; ) {
                kept.write(buffer, 0, n);
                to.getOutputStream().write(buffer, 0, n);
            }
        } catch (IOException gone) {
            // Closing tells the other end.
        }
    }
}
