package io.belfry.cluster;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides whether some nodes answer over HTTP. */
final class HttpReadiness {
    private HttpReadiness() {}

    /** What is still to be waited for, if anything. */
    static Optional<String> obstacle(List<Node> started, Duration limit) {
        return started.stream()
                .filter(node -> node.wasMadeWithHttp() && !answers(node, limit) && node.mayHave("belfry-http ", limit))
                .findFirst()
                .map(node -> node.name() + " does not answer at " + node.http().endpoint() + ".");
    }

    private static boolean answers(Node node, Duration limit) {
        try {
            var call = (HttpURLConnection) node.http().endpoint().toURL().openConnection(Proxy.NO_PROXY);
            try {
                call.setConnectTimeout((int) limit.toMillis());
                call.setReadTimeout((int) limit.toMillis());
                return call.getResponseCode() > 0;
            } finally {
                call.disconnect();
            }
        } catch (IOException e) {
            return false;
        }
    }
}
