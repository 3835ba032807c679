package io.belfry.cluster;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides whether some nodes serve the AWS routes, the events over HTTP and the status page. */
final class HttpReadiness {
    private HttpReadiness() {}

    /** What is still to be waited for, if anything. */
    static Optional<String> obstacle(List<KarafNode> started, Duration limit) {
        return started.stream()
                .filter(node -> node.wasMadeWithHttp() && (lacksClientRoutes(node, limit) || lacksPage(node, limit)))
                .findFirst()
                .map(node -> node.name() + " does not answer at " + node.http().endpoint() + ".");
    }

    private static boolean lacksClientRoutes(KarafNode node, Duration limit) {
        return !answers(node, limit) && node.mayHave("belfry-http ", limit);
    }

    private static boolean lacksPage(KarafNode node, Duration limit) {
        return status(node, HttpAccess.STATUS_PAGE, limit) != HttpURLConnection.HTTP_UNAUTHORIZED
                && node.mayHave("belfry-monitor ", limit);
    }

    /** Whether both routes are up. They refuse a request without credentials only then, and answer 503 or 404 before. */
    private static boolean answers(KarafNode node, Duration limit) {
        return status(node, "/any?notification", limit) == HttpURLConnection.HTTP_FORBIDDEN
                && status(node, "/belfry/events", limit) == HttpURLConnection.HTTP_UNAUTHORIZED;
    }

    private static int status(KarafNode node, String path, Duration limit) {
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
