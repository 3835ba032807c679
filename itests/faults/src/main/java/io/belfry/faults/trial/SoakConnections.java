package io.belfry.faults.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.HttpAccess;
import io.belfry.cluster.KarafNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.Base64;

/** A soak's connections: a stream of events that hangs up without a word, a publisher, and a console login. */
final class SoakConnections {
    private static final int PATIENCE_MILLIS = 120_000;

    private long visits;

    long count() {
        return 3 * visits;
    }

    void visit(KarafNode node) throws IOException {
        HttpAccess http = node.http();
        String route = "/belfry/events?type=visit-" + ++visits;
        try (Socket stream = request(http, "GET " + route, "")) {
            var events = new BufferedReader(new InputStreamReader(stream.getInputStream(), UTF_8));
            expect(node, events, " 200 ");
            try (Socket post = request(http, "POST " + route, "{\"word\":\"hello\"}")) {
                expect(node, events, "hello");
            }
        }
        node.exec("belfry:members");
    }

    private static Socket request(HttpAccess http, String line, String body) throws IOException {
        String login = Base64.getEncoder().encodeToString((http.user() + ":" + http.password()).getBytes(UTF_8));
        Socket socket = new Socket(http.endpoint().getHost(), http.endpoint().getPort());
        socket.setSoTimeout(PATIENCE_MILLIS);
        String request = line + " HTTP/1.1\r\nHost: " + http.endpoint().getAuthority() + "\r\nAuthorization: Basic "
                + login + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    /** Looks for the text in a limited number of lines, since the stream's keep-alives prevent a read timeout. */
    private static void expect(KarafNode node, BufferedReader lines, String text) throws IOException {
        for (int i = 0; i < 40; i++) {
            String line = lines.readLine();
            if (line != null && line.contains(text)) {
                return;
            }
        }
        throw new BrokenPromise("No progress: a stream of events on " + node.name() + " never gave \"" + text + "\"");
    }
}
