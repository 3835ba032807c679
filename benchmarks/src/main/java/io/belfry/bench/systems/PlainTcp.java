package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.JvmMain;
import io.belfry.bench.harness.RemoteSystem;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A blocking socket with no broker, whose frames are full batches or, for an echo, single events. */
public final class PlainTcp implements RemoteSystem {
    /** Takes the first bytes of an array that is used again. */
    private interface FrameListener {
        void accept(byte[] frame, int length);
    }

    @Override
    public BenchPublisher startPublisher(BenchPorts ports) throws IOException {
        FrameListener out = writer(accept(ports));
        return new Batching(batch -> out.accept(batch, batch.length));
    }

    @Override
    public void startSubscriber(BenchPorts ports, CountingListener listener) throws IOException {
        read(connect(ports), (frame, length) -> EventCodec.decodeEach(frame, length, listener::hear));
    }

    @Override
    public BenchPublisher startCaller(BenchPorts ports, CountingListener answers) throws IOException {
        Socket socket = accept(ports);
        read(socket, (frame, length) -> EventCodec.decodeEach(frame, length, answers::hear));
        FrameListener out = writer(socket);
        return event -> {
            byte[] frame = EventCodec.encode(event);
            out.accept(frame, frame.length);
        };
    }

    @Override
    public void startEcho(BenchPorts ports) throws IOException {
        Socket socket = connect(ports);
        read(socket, writer(socket));
    }

    private static Socket accept(BenchPorts ports) throws IOException {
        try (ServerSocket server = new ServerSocket(ports.publisher(), 0, BenchPorts.host())) {
            return server.accept();
        }
    }

    private static Socket connect(BenchPorts ports) throws IOException {
        while (true) {
            try {
                return new Socket(BenchPorts.host(), ports.publisher());
            } catch (ConnectException notListeningYet) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    private static FrameListener writer(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 2 * Batching.BYTES));
        return (frame, length) -> {
            try {
                out.writeInt(length);
                out.write(frame, 0, length);
                out.flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static void read(Socket socket, FrameListener listener) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        byte[] frame = new byte[Batching.BYTES];
        JvmMain.inBackground("tcp-reader", () -> {
            try {
                while (true) {
                    int length = in.readInt();
                    in.readFully(frame, 0, length);
                    listener.accept(frame, length);
                }
            } catch (EOFException farEndIsGone) {
                return socket;
            }
        });
    }
}
