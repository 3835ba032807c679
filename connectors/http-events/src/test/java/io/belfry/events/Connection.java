package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.model.internal.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A client on a plain socket, which reads only when it is told to and can hang up at any point. */
final class Connection implements AutoCloseable {
    /** Small, so that a reader that stalls is soon felt. */
    static final int BUFFER_BYTES = 8192;

    /** One Server-Sent Event. */
    record Frame(String name, Map<String, Object> data) {
        Object n() {
            return OpenApi.object(data.get("payload")).get("n");
        }
    }

    final List<String> headers = new ArrayList<>();
    private final Socket socket = new Socket();
    private final InputStream in;
    private int leftInChunk;

    Connection(int port) throws IOException {
        socket.setReceiveBufferSize(BUFFER_BYTES);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new BufferedInputStream(socket.getInputStream());
    }

    void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    /** Whether more has come than the two bytes that end a chunk. */
    boolean hasBytes() throws IOException {
        return in.available() > 2;
    }

    /** Reads an answer's head. */
    int status() throws IOException {
        int status = Integer.parseInt(rawLine().split(" ", -1)[1]);
        for (String header = rawLine(); !header.isEmpty(); header = rawLine()) {
            headers.add(header);
        }
        return status;
    }

    /** The body of an answer that closes its connection. */
    String rest() throws IOException {
        return new String(in.readAllBytes(), UTF_8);
    }

    /** The next event of a stream, held to its schema. */
    Frame next() throws IOException {
        String name = "event";
        Map<String, Object> data = null;
        for (String line = line(); !line.isEmpty(); line = line()) {
            if (line.startsWith("event: ")) {
                name = line.substring("event: ".length());
            } else if (!line.equals(":")) {
                assertThat(line).startsWith("data: ");
                assertThat(data).isNull();
                data = OpenApi.object(Json.parse(line.substring("data: ".length())));
            }
        }
        OpenApi.checkSchema("#/components/schemas/" + Character.toUpperCase(name.charAt(0)) + name.substring(1), data);
        return new Frame(name, data);
    }

    /** The numbers of a stream's next events. */
    List<Object> take(int count) throws IOException {
        List<Object> numbers = new ArrayList<>();
        while (numbers.size() < count) {
            numbers.add(next().n());
        }
        return numbers;
    }

    /** The next line of a stream. */
    String line() throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next; (next = readFromChunks()) != '\n'; ) {
            line.write(next);
        }
        return line.toString(UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private int readFromChunks() throws IOException {
        if (leftInChunk == 0) {
            String size = rawLine();
            leftInChunk = Integer.parseInt(size.isEmpty() ? rawLine() : size, 16);
            if (leftInChunk == 0) {
                throw new EOFException("The stream ended properly.");
            }
        }
        leftInChunk--;
        return read();
    }

    private String rawLine() throws IOException {
        var line = new StringBuilder();
        for (int next; (next = read()) != '\n'; ) {
            line.append((char) next);
        }
        return line.toString().strip();
    }

    private int read() throws IOException {
        int next = in.read();
        if (next < 0) {
            throw new EOFException("The connection was cut.");
        }
        return next;
    }
}
