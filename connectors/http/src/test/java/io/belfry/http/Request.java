package io.belfry.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;

/** A request that AWS's own signer signs, and that a test may spoil before or after. */
final class Request {
    private static final String FORM = "application/x-www-form-urlencoded; charset=utf-8";

    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String method;
    private String target;
    private byte[] body;
    private String service;
    private String keyId = "all";
    private String secret = AwsFixture.SECRET;
    private Duration clockError = Duration.ZERO;
    private boolean signed;
    private boolean signsPayload = true;

    Request(String service, String method, String target, byte[] body) {
        this.service = service;
        this.method = method;
        this.target = target;
        this.body = body;
    }

    static Request form(String service, String form) {
        return new Request(service, "POST", "/", form.getBytes(UTF_8)).header("Content-Type", FORM);
    }

    static Request json(String action, String json) {
        return new Request("sqs", "POST", "/", json.getBytes(UTF_8))
                .header("Content-Type", "application/x-amz-json-1.0")
                .header("X-Amz-Target", "AmazonSQS." + action);
    }

    static Request s3(String method, String target, String xml) {
        return new Request("s3", method, target, xml.getBytes(UTF_8));
    }

    static Request publish(String message) {
        return form(
                "sns", "Action=Publish&TopicArn=" + AwsFixture.ARN + "&Message=" + URLEncoder.encode(message, UTF_8));
    }

    Request header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    Request edit(String name, UnaryOperator<String> change) {
        headers.compute(name, (unused, value) -> change.apply(value));
        return this;
    }

    Request body(String text) {
        body = text.getBytes(UTF_8);
        return this;
    }

    Request target(String other) {
        target = other;
        return this;
    }

    Request service(String other) {
        service = other;
        return this;
    }

    Request key(String id, String itsSecret) {
        keyId = id;
        secret = itsSecret;
        return this;
    }

    Request clockError(Duration error) {
        clockError = error;
        return this;
    }

    /** The signer leaves the body out only for TLS. */
    Request withoutPayloadSigning() {
        signsPayload = false;
        return this;
    }

    Request sign() {
        var unsigned = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(method))
                .uri(URI.create(AwsFixture.ENDPOINT + target))
                .protocol(signsPayload ? "http" : "https");
        headers.forEach(unsigned::putHeader);
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsBasicCredentials.create(keyId, secret))
                        .request(unsigned.build())
                        .payload(ContentStreamProvider.fromByteArrayUnsafe(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, signsPayload)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "anywhere-1")
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, !service.equals("s3"))
                        .putProperty(HttpSigner.SIGNING_CLOCK, Clock.offset(Clock.systemUTC(), clockError)))
                .request()
                .forEachHeader((name, values) -> headers.put(name, values.get(0)));
        signed = true;
        return this;
    }

    /** Signs it, unless that has been done, and waits for the reply. */
    Response send() {
        try (Socket socket = begin(body.length)) {
            return Response.from(socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends the head and some of the body. The socket takes in little that the test does not read. */
    Socket begin(int bodyBytes) throws IOException {
        if (!signed) {
            sign();
        }
        if (!headers.containsKey("Transfer-Encoding")) {
            headers.putIfAbsent("Content-Length", Integer.toString(body.length));
        }
        var head = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
        headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        var socket = new Socket();
        socket.setReceiveBufferSize(32 << 10);
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(AwsFixture.ENDPOINT.getHost(), AwsFixture.ENDPOINT.getPort()));
        socket.getOutputStream().write((head + "\r\n").getBytes(ISO_8859_1));
        socket.getOutputStream().write(body, 0, bodyBytes);
        return socket;
    }

    Socket begin() throws IOException {
        return begin(body.length);
    }

    void finish(Socket socket, int sent) throws IOException {
        socket.getOutputStream().write(body, sent, body.length - sent);
    }
}
