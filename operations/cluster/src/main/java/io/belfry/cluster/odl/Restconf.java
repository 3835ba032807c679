package io.belfry.cluster.odl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;

/** One controller's HTTP service, as its AAA user {@code admin}. */
public record Restconf(KarafNode node) {
    /** The path of the NETCONF devices. */
    public static final String DEVICES = "/rests/data/network-topology:network-topology/topology=topology-netconf";

    static final String USER = "admin";
    private static final String STOCK_PASSWORD = "admin";
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    /** Returns the body, or throws a {@link ClusterException} unless the request succeeds. */
    public String call(String method, String path, String body) {
        try {
            HttpResponse<String> answer = send(method, path, body, node.http().password());
            if (answer.statusCode() >= 300) {
                throw new ClusterException(method + " " + path + " on " + node.name() + " gave " + answer.statusCode()
                        + ": " + answer.body());
            }
            return answer.body();
        } catch (IOException e) {
            throw new ClusterException(method + " " + path + " on " + node.name() + " failed: " + e, e);
        }
    }

    /** The status of a GET, or 0 if there is no answer. */
    public int status(String path) {
        try {
            return send("GET", path, "", node.http().password()).statusCode();
        } catch (IOException e) {
            return 0;
        }
    }

    JsonNode get(String path) {
        return parse(call("GET", path, ""));
    }

    /** Replaces the password that OpenDaylight ships with by the cluster's, and returns whether RESTCONF then answers. */
    boolean takeOverLogin() {
        int status = status(DEVICES + "?content=nonconfig&depth=1");
        if (status == 401) {
            try {
                send(
                        "PUT",
                        "/auth/v1/users/admin@sdn",
                        "{\"password\":\"" + node.http().password() + "\"}",
                        STOCK_PASSWORD);
            } catch (IOException e) {
                return false;
            }
        }
        return status == 200;
    }

    static JsonNode parse(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new ClusterException("This is not JSON: " + json, e);
        }
    }

    private HttpResponse<String> send(String method, String path, String body, String password) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(node.http().endpoint().resolve(path))
                .timeout(Duration.ofMinutes(1))
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((USER + ":" + password).getBytes(UTF_8)))
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body))
                .build();
        try {
            return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("Interrupted.", e);
        }
    }
}
