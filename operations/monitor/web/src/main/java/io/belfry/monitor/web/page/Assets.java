package io.belfry.monitor.web.page;

import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends the page's own files, under a policy that lets it load nothing else and turn no text into markup. */
public final class Assets {
    private static final Pattern NAME = Pattern.compile("/([a-z-]{1,32}\\.(js|css|svg|yml))");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml", "yml", "application/yaml");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'",
            "Referrer-Policy",
            "no-referrer");

    private Assets() {}

    public static void sendPage(AsyncExchange exchange) {
        send("status.html", "text/html", exchange);
    }

    /** Takes the rest of a request's path, with its slash. */
    public static void send(String path, AsyncExchange exchange) {
        Matcher name = NAME.matcher(path);
        if (!name.matches()) {
            throw missing();
        }
        send(name.group(1), TYPES.getOrDefault(name.group(2), "text/plain"), exchange);
    }

    private static void send(String file, String type, AsyncExchange exchange) {
        try (InputStream in = Assets.class.getResourceAsStream(file)) {
            if (in == null) {
                throw missing();
            }
            exchange.answer(200, HEADERS, type + ";charset=utf-8", in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpRefusal missing() {
        return new HttpRefusal(404, "There is no such file.");
    }
}
