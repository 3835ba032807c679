package io.belfry.pusher.kafka;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.kafka.clients.NodeApiVersions;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.RequestHeader;

/** One connection to one broker, logged in. For one thread at a time. */
final class BrokerConnection {
    private static final int MAX_REPLY_BYTES = 1024 * 1024;

    /** The time limit for each reply while connecting, short so that a frozen broker leaves time to try the next. */
    private static final int GREETING_MILLIS = 5_000;

    /** The broker has closed the connection, or it broke. */
    static final class Lost extends IOException {
        private static final long serialVersionUID = 1L;

        Lost(String message) {
            super(message);
        }
    }

    private final BrokerAddress broker;
    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;
    private NodeApiVersions versions = new NodeApiVersions(List.of(), List.of());
    private int requests;

    private BrokerConnection(BrokerAddress broker, Socket socket) throws IOException {
        this.broker = broker;
        this.socket = socket;
        in = new DataInputStream(socket.getInputStream());
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    static BrokerConnection open(BrokerAddress broker, KafkaAccess access) throws IOException {
        Socket socket = access.endpoint().dial(broker.host(), broker.port(), access.tls());
        try {
            BrokerConnection session = new BrokerConnection(broker, socket);
            socket.setSoTimeout(GREETING_MILLIS);
            session.greet();
            if (access.endpoint().user().isPresent()) {
                SaslLogin.perform(session, access);
            }
            socket.setSoTimeout(0);
            return session;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    BrokerAddress broker() {
        return broker;
    }

    /** Asks for the broker's versions, in the one form that every broker reads. */
    void greet() throws IOException {
        RequestHeader header = write(new ApiVersionsRequest.Builder().build((short) 0));
        versions = new NodeApiVersions(
                read(header, ApiVersionsResponse.class).data().apiKeys(), List.of());
    }

    <T extends AbstractResponse> T call(AbstractRequest.Builder<?> request, Class<T> reply) throws IOException {
        return read(send(request), reply);
    }

    RequestHeader send(AbstractRequest.Builder<?> request) throws IOException {
        return write(request.build(versions.latestUsableVersion(
                request.apiKey(), request.oldestAllowedVersion(), request.latestAllowedVersion())));
    }

    private RequestHeader write(AbstractRequest request) throws IOException {
        RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "belfry", requests++);
        ByteBuffer bytes = request.serializeWithHeader(header);
        try {
            out.writeInt(bytes.remaining());
            out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
            out.flush();
        } catch (SocketException | SSLException e) {
            throw lost();
        }
        return header;
    }

    private <T extends AbstractResponse> T read(RequestHeader header, Class<T> reply) throws IOException {
        try {
            int size = in.readInt();
            if (size < 0 || size > MAX_REPLY_BYTES) {
                throw foreign();
            }
            byte[] bytes = new byte[size];
            in.readFully(bytes);
            return reply.cast(AbstractResponse.parseResponse(ByteBuffer.wrap(bytes), header));
        } catch (EOFException | SocketException | SSLException e) {
            throw lost();
        } catch (SocketTimeoutException e) {
            throw new IOException("The broker " + broker + " did not answer within " + GREETING_MILLIS + " ms.");
        } catch (RuntimeException e) {
            throw foreign();
        }
    }

    private Lost lost() {
        return new Lost("The broker " + broker + " closed the connection. It also does so if it wants TLS or a login.");
    }

    private IOException foreign() {
        return new IOException(
                broker + " did not answer in Kafka's protocol within 1 MiB. Check the port and use-ssl.");
    }

    void close() throws IOException {
        socket.close();
    }
}
