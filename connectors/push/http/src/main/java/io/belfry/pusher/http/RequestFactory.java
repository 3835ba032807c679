package io.belfry.pusher.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.PushRecord;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/** Makes the requests for one endpoint. */
record RequestFactory(Endpoint endpoint, boolean cloudEvents) {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    ClassicHttpRequest of(PushRecord record) {
        byte[] body = record.message().body().getBytes(UTF_8);
        String resource = endpoint.resource();
        ClassicHttpRequest post =
                new BasicClassicHttpRequest("POST", null, null, resource.startsWith("/") ? resource : "/" + resource);
        boolean usualPort = endpoint.port() == (endpoint.scheme().equals("https") ? 443 : 80);
        post.addHeader("Host", endpoint.host() + (usualPort ? "" : ":" + endpoint.port()));
        post.addHeader("User-Agent", "Belfry");
        post.addHeader("Content-Type", record.contentType());
        post.addHeader("Content-Length", body.length);
        endpoint.user()
                .map(user -> user + ":" + endpoint.password().orElse(""))
                .ifPresent(login -> post.addHeader("Authorization", "Basic " + base64(login.getBytes(UTF_8))));
        post.addHeader("Belfry-Id", record.id());
        post.addHeader("Belfry-Topic", record.topic());
        record.message().key().ifPresent(key -> post.addHeader("Belfry-Key", encode(key)));
        attributeHeaders(record.message()).forEach(post::addHeader);
        if (cloudEvents) {
            CloudEvent.of(record).forEach((name, value) -> post.addHeader("ce-" + name, encode(value)));
        }
        post.setEntity(new ByteArrayEntity(body, null));
        return post;
    }

    /** nginx drops a header whose name has _ or a dot, so those attributes stand once more in one header, as a form. */
    static Map<String, String> attributeHeaders(Message message) {
        Map<String, String> headers = new LinkedHashMap<>();
        message.attributes().forEach((name, value) -> headers.put("Belfry-Attribute-" + name, text(value)));
        String droppable = message.attributes().entrySet().stream()
                .filter(each -> each.getKey().contains("_") || each.getKey().contains("."))
                .map(each -> each.getKey() + "="
                        + text(each.getValue()).replace("&", "%26").replace("+", "%2B"))
                .collect(Collectors.joining("&"));
        if (!droppable.isEmpty()) {
            headers.put("Belfry-Attributes", droppable);
        }
        return headers;
    }

    private static String text(MessageAttribute attribute) {
        return attribute
                .text()
                .map(RequestFactory::encode)
                .orElseGet(() -> base64(attribute.bytes().orElseThrow()));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    /** Percent-encodes a value as the HTTP binding of CloudEvents prescribes, which leaves nothing that could end a header. */
    static String encode(String value) {
        StringBuilder encoded = new StringBuilder();
        for (byte b : value.getBytes(UTF_8)) {
            if (b > ' ' && b < 0x7F && b != '"' && b != '%') {
                encoded.append((char) b);
            } else {
                encoded.append('%').append(HEX.toHexDigits(b));
            }
        }
        return encoded.toString();
    }
}
