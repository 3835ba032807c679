package io.belfry.http.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Digests;
import io.belfry.http.wire.Form;
import io.belfry.inputs.FuzzTarget;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.servlet.http.HttpServletRequest;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/** Requests as text, which AWS's own signer has signed. However one is changed, it passes only if it asks the same. */
public final class SignatureTarget implements FuzzTarget {
    private static final Instant NOW = Instant.parse("2030-01-31T08:00:00Z");

    private final List<byte[]> seeds = List.of(
            signed("sqs", "POST", "/", "{}", Map.of("X-Amz-Target", "AmazonSQS.ListQueues")),
            signed("sns", "POST", "/", "Action=ListTopics", Map.of("Content-Type", "text/plain;  charset=utf-8")),
            signed("s3", "DELETE", "/ports?notification=a%20b&x-id=Delete", "", Map.of()));

    private record Request(String method, String path, String query, Map<String, List<String>> headers, String body) {
        static Request of(byte[] input) {
            String[] halves = new String(input, ISO_8859_1).split("\n\n", 2);
            List<String> head = List.of(halves[0].split("\n", -1));
            String[] line = head.get(0).split("[ ?]", 3);
            Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            head.stream()
                    .skip(1)
                    .map(header -> header.split(":", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> headers.computeIfAbsent(pair[0], name -> new ArrayList<>())
                            .add(pair[1].strip()));
            return new Request(
                    line[0],
                    line.length > 1 ? line[1] : "/",
                    line.length > 2 ? line[2] : null,
                    headers,
                    halves.length > 1 ? halves[1] : "");
        }

        List<String> all(String name) {
            return headers.getOrDefault(name, List.of());
        }

        /** All that the routes act on. */
        List<Object> meaning(String service) {
            return List.of(service, method, path, Form.ofQuery(query).values(), all("Host"), all("X-Amz-Target"), body);
        }

        HttpServletRequest asServlet() {
            return (HttpServletRequest) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {HttpServletRequest.class},
                    (proxy, asked, arguments) -> switch (asked.getName()) {
                        case "getMethod" -> method;
                        case "getRequestURI" -> path;
                        case "getQueryString" -> query;
                        case "getHeader" ->
                            all((String) arguments[0]).stream().findFirst().orElse(null);
                        case "getHeaders" -> Collections.enumeration(all((String) arguments[0]));
                        case "isSecure" -> false;
                        default -> throw new AssertionError(asked);
                    });
        }
    }

    private static final List<String> SERVICES = List.of("sqs", "sns", "s3");

    @Override
    public List<byte[]> seeds() {
        return seeds;
    }

    @Override
    public boolean accepts(byte[] input) {
        Request request = Request.of(input);
        byte[] body = request.body().getBytes(ISO_8859_1);
        boolean passed = false;
        for (int i = 0; i < SERVICES.size(); i++) {
            String service = SERVICES.get(i);
            try {
                Signature.of(request.asServlet(), service, AllRightsKey.ALL, NOW)
                        .verify(Digests.sha256().digest(body), body.length);
            } catch (AwsFault e) {
                assertFalse(e.text().contains(AllRightsKey.SECRET));
                continue;
            }
            assertEquals(Request.of(seeds.get(i)).meaning(service), request.meaning(service));
            passed = true;
        }
        return passed;
    }

    private static byte[] signed(
            String service, String method, String target, String body, Map<String, String> headers) {
        var unsigned = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(method))
                .uri(URI.create("http://localhost:8181" + target));
        headers.forEach(unsigned::putHeader);
        var text = new StringBuilder(method + " " + target + "\n");
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsCredentialsIdentity.create("all", AllRightsKey.SECRET))
                        .request(unsigned.build())
                        .payload(ContentStreamProvider.fromUtf8String(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1")
                        .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(NOW, ZoneOffset.UTC)))
                .request()
                .forEachHeader((name, values) -> text.append(name + ": " + values.get(0) + "\n"));
        return (text + "\n" + body).getBytes(ISO_8859_1);
    }
}
