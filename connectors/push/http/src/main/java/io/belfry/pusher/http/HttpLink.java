package io.belfry.pusher.http;

import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.EndpointBusyException;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.net.SocketException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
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
 * One persistent connection with one request at a time, since HTTP keeps no order among several. Only a reply's status and {@code
 * Retry-After} are used, and only the status is shown, so that nobody can use a push endpoint to read from the network.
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
    private final RequestFactory posts;
    private @Nullable DefaultBHttpClientConnection kept;

    HttpLink(Endpoint endpoint, RequestFactory posts) {
        this.endpoint = endpoint;
        this.posts = posts;
    }

    @Override
    public int send(List<PushRecord> records) throws IOException {
        ClassicHttpRequest post = posts.of(records.get(0));
        ClassicHttpResponse reply = exchange(post);
        int status = reply.getCode();
        if (status / 100 == 2) {
            return 1;
        }
        String error = server() + " answered with status " + status
                + (status / 100 == 3 ? ", and redirects are not followed." : ".");
        Header retryAfter = reply.getFirstHeader(HttpHeaders.RETRY_AFTER);
        if (retryAfter != null && status != HttpStatus.SC_REQUEST_TOO_LONG && status / 100 != 3) {
            throw new EndpointBusyException(error, pauseIn(retryAfter.getValue()));
        }
        throw status == HttpStatus.SC_TOO_MANY_REQUESTS
                ? new EndpointBusyException(error, Duration.ZERO)
                : new IOException(error);
    }

    /** Seconds or a date. Anything else asks for no pause. */
    private static Duration pauseIn(String retryAfter) {
        try {
            return retryAfter.matches("[0-9]{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(retryAfter))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from));
        } catch (DateTimeException e) {
            return Duration.ZERO;
        }
    }

    private ClassicHttpResponse exchange(ClassicHttpRequest post) throws IOException {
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

    private ClassicHttpResponse exchange(ClassicHttpRequest post, DefaultBHttpClientConnection connection)
            throws IOException {
        try {
            connection.sendRequestHeader(post);
            connection.sendRequestEntity(post);
            connection.flush();
            ClassicHttpResponse reply = finalReply(connection);
            if (reply.getCode() / 100 != 2 || !skipBody(post, reply, connection)) {
                drop();
            }
            return reply;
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
