package io.belfry.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.model.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A reply, read with a strict parser of its protocol. */
record Response(int status, Map<String, String> headers, String body) {
    static Response from(Socket socket) throws IOException {
        InputStream in = socket.getInputStream();
        int status = Integer.parseInt(line(in).split(" ", -1)[1]);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            headers.put(
                    line.substring(0, line.indexOf(':')),
                    line.substring(line.indexOf(':') + 1).strip());
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        return new Response(
                status,
                headers,
                UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
    }

    /** The status and the code that the Query protocol has, such as {@code 400 InvalidAction}. */
    String error() {
        assertThat(status).as(body).isGreaterThan(299);
        return status + " "
                + (isJson()
                        ? headers.get("x-amzn-query-error").replaceAll(";.*", "")
                        : values("Code").get(0));
    }

    String message() {
        return values(isJson() ? "message" : "Message").get(0);
    }

    Response ok() {
        assertThat(status).as(body).isBetween(200, 299);
        return this;
    }

    /** Every value of a name, at any depth. */
    List<String> values(String name) {
        List<String> found = new ArrayList<>();
        if (isJson()) {
            collect(Json.parse(body), name, found);
            return found;
        }
        try {
            NodeList nodes = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(body.getBytes(UTF_8)))
                    .getElementsByTagName(name);
            return IntStream.range(0, nodes.getLength())
                    .mapToObj(i -> nodes.item(i).getTextContent())
                    .toList();
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new AssertionError(body, e);
        }
    }

    private boolean isJson() {
        return headers.get("Content-Type").contains("json");
    }

    private static void collect(Object json, String name, List<String> found) {
        if (json instanceof List<?> items) {
            items.forEach(item -> collect(item, name, found));
        } else if (json instanceof Map<?, ?> members) {
            Optional.ofNullable(members.get(name)).ifPresent(value -> found.add(value.toString()));
            members.values().forEach(value -> collect(value, name, found));
        }
    }

    private static String line(InputStream in) throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The reply ends after: " + line);
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
