package io.belfry.pusher.http;

import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.net.SocketException;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.CloseMode;
import org.jspecify.annotations.Nullable;

/**
 * One kept connection with one request at a time, since HTTP keeps no order among several. Of a reply only the status
 * counts, and nothing else of it is shown: the endpoint is not a way to read from the network.
 */
final class HttpLink implements Link {
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final int MAX_INTERIM_REPLIES = 8;
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(8 * 1024)
            .setMaxHeaderCount(100)
            .setMaxEmptyLineCount(4)
            .build();

    private final Endpoint endpoint;
    private final Posts posts;
    private @Nullable DefaultBHttpClientConnection kept;

    HttpLink(Endpoint endpoint, Posts posts) {
        this.endpoint = endpoint;
        this.posts = posts;
    }

    @Override
    public int send(List<PushRecord> records) throws IOException {
        ClassicHttpRequest post = posts.of(records.get(0));
        int status = exchange(post);
        if (status / 100 != 2) {
            throw new IOException(server() + " answered with status " + status
                    + (status / 100 == 3 ? ", and redirects are not followed." : "."));
        }
        return 1;
    }

    private int exchange(ClassicHttpRequest post) throws IOException {
        if (kept != null) {
            try {
                return exchange(post, kept);
            } catch (NoHttpResponseException | SocketException | SSLException e) {
                // Servers close idle connections, which is no failure of this record.
                drop();
            }
        }
        DefaultBHttpClientConnection fresh = new DefaultBHttpClientConnection(LIMITS);
        fresh.bind(endpoint.dial(
                endpoint.host(), endpoint.port(), endpoint.scheme().equals("https")));
        kept = fresh;
        try {
            return exchange(post, fresh);
        } catch (NoHttpResponseException | SocketException e) {
            throw new IOException(server() + " closed the connection without an answer.");
        }
    }

    private int exchange(ClassicHttpRequest post, DefaultBHttpClientConnection connection) throws IOException {
        try {
            connection.sendRequestHeader(post);
            connection.sendRequestEntity(post);
            connection.flush();
            ClassicHttpResponse reply = finalReply(connection);
            if (reply.getCode() / 100 != 2 || !skipBody(post, reply, connection)) {
                drop();
            }
            return reply.getCode();
        } catch (HttpException | MessageConstraintException e) {
            throw new IOException(server() + " did not answer in HTTP/1, or with a head that is too large.");
        }
    }

    private static ClassicHttpResponse finalReply(DefaultBHttpClientConnection connection)
            throws IOException, HttpException {
        for (int i = 0; i <= MAX_INTERIM_REPLIES; i++) {
            ClassicHttpResponse reply = connection.receiveResponseHeader();
            if (reply.getCode() / 100 != 1) {
                return reply;
            }
        }
        throw new HttpException("Too many interim replies");
    }

    /** Tells whether the connection can serve again. The record is confirmed whatever becomes of the body. */
    private static boolean skipBody(
            ClassicHttpRequest post, ClassicHttpResponse reply, DefaultBHttpClientConnection connection) {
        try {
            if (!DefaultConnectionReuseStrategy.INSTANCE.keepAlive(post, reply, HttpCoreContext.create())) {
                return false;
            }
            if (MessageSupport.canResponseHaveBody(post.getMethod(), reply)) {
                connection.receiveResponseEntity(reply);
            }
            HttpEntity body = reply.getEntity();
            return body == null || body.getContent().readNBytes(MAX_BODY_BYTES + 1).length <= MAX_BODY_BYTES;
        } catch (IOException | HttpException e) {
            return false;
        }
    }

    private void drop() {
        if (kept != null) {
            kept.close(CloseMode.GRACEFUL);
            kept = null;
        }
    }

    private String server() {
        return endpoint.host() + ":" + endpoint.port();
    }

    @Override
    public void close() throws IOException {
        if (kept != null) {
            kept.close();
        }
    }
}
