package io.belfry.http.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.http.wire.Form;
import java.net.URLEncoder;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** The part of a request that Signature Version 4 covers, up to the body's hash. */
final class CanonicalRequest {
    private static final String CONTENT_TYPE = "\ncontent-type:";
    private static final String CHARSET = "charset=";
    private static final Pattern SPACES = Pattern.compile("\\s+");

    private final String text;

    CanonicalRequest(HttpServletRequest request, List<String> signedHeaders) {
        var lines = new StringBuilder(400);
        // SQS and SNS clients encode the path a second time for signing, but that changes none of the paths used here.
        lines.append(request.getMethod())
                .append('\n')
                .append(request.getRequestURI())
                .append('\n');
        lines.append(query(request.getQueryString())).append('\n');
        for (String name : signedHeaders) {
            lines.append(name).append(':');
            String separator = "";
            for (Enumeration<String> values = request.getHeaders(name); values.hasMoreElements(); separator = ",") {
                String value = values.nextElement().strip();
                boolean spaced = value.contains("  ") || value.indexOf('\t') >= 0;
                lines.append(separator).append(spaced ? SPACES.matcher(value).replaceAll(" ") : value);
            }
            lines.append('\n');
        }
        text = lines.append('\n')
                .append(String.join(";", signedHeaders))
                .append('\n')
                .toString();
    }

    /**
     * What the client may have signed, the likeliest first. Jetty hands out a well-known content type in its own
     * spelling, whatever the case of the letters that were sent.
     */
    List<String> spellings() {
        int start = text.indexOf(CONTENT_TYPE);
        int charset = start < 0 ? -1 : text.indexOf(CHARSET, start);
        int end = text.indexOf('\n', start + 1);
        if (charset < 0 || charset > end) {
            return List.of(text);
        }
        String before = text.substring(0, charset + CHARSET.length());
        String name = text.substring(before.length(), end);
        return Stream.of(name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT), name)
                .distinct()
                .map(spelling -> before + spelling + text.substring(end))
                .toList();
    }

    private static String query(@Nullable String raw) {
        if (raw == null) {
            return "";
        }
        Map<String, String> sorted = new TreeMap<>();
        Form.ofQuery(raw).values().forEach((name, value) -> sorted.put(encode(name), encode(value)));
        var pairs = new StringJoiner("&");
        sorted.forEach((name, value) -> pairs.add(name + "=" + value));
        return pairs.toString();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }
}
