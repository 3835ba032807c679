package io.belfry.cluster;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides whether some nodes serve both the AWS routes and the events over HTTP. */
final class HttpReadiness {
    private HttpReadiness() {}

    /** What is still to be waited for, if anything. */
    static Optional<String> obstacle(List<Node> started, Duration limit) {
        return started.stream()
                .filter(node -> node.wasMadeWithHttp() && !answers(node, limit) && node.mayHave("belfry-http ", limit))
                .findFirst()
                .map(node -> node.name() + " does not answer at " + node.http().endpoint() + ".");
    }

    /** Each refuses a stranger only once the service behind it is there. Until then they answer 503 or 404. */
    private static boolean answers(Node node, Duration limit) {
        return status(node, "/any?notification", limit) == HttpURLConnection.HTTP_FORBIDDEN
                && status(node, "/belfry/events", limit) == HttpURLConnection.HTTP_UNAUTHORIZED;
    }

    private static int status(Node node, String path, Duration limit) {
        try {
            var call = (HttpURLConnection)
                    node.http().endpoint().resolve(path).toURL().openConnection(Proxy.NO_PROXY);
            try {
                call.setConnectTimeout((int) limit.toMillis());
                call.setReadTimeout((int) limit.toMillis());
                return call.getResponseCode();
            } finally {
                call.disconnect();
            }
        } catch (IOException e) {
            return 0;
        }
    }
}
