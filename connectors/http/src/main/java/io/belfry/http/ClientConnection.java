package io.belfry.http;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.HttpConnection;
import org.eclipse.jetty.util.BufferUtil;

/** Tells whether a client that waits for its answer has hung up. The servlet API cannot, and Jetty does not read while a request is open. */
final class ClientConnection {
    private ClientConnection() {}

    /** Another server, or HTTP/2, ends the request itself when it learns of that. The result is only for a request that has been read whole. */
    static BooleanSupplier of(HttpServletRequest request, HttpServletResponse response) {
        Object connection = request.getAttribute("org.eclipse.jetty.server.HttpConnection");
        return connection == null ? () -> true : new OnJetty(connection, response);
    }

    /** A class of its own, since Jetty's may be missing. */
    private record OnJetty(Object connection, HttpServletResponse response) implements BooleanSupplier {
        @Override
        public boolean getAsBoolean() {
            try {
                int read = ((HttpConnection) connection).getEndPoint().fill(BufferUtil.allocate(1));
                if (read > 0) {
                    // That was a pipelined request, which a client sends again if the connection closes before its
                    // answer.
                    response.setHeader("Connection", "close");
                }
                return read >= 0;
            } catch (IOException reset) {
                return false;
            }
        }
    }
}
