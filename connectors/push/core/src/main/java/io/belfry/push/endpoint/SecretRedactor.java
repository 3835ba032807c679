package io.belfry.push.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Turns a failure, which a library or the endpoint may have worded, into one short line without the password. */
public final class SecretRedactor {
    private static final int MAX_CHARS = 500;
    private static final int MAX_CAUSES = 4;

    private final List<String> spellings = new ArrayList<>();

    SecretRedactor(Optional<String> user, Optional<String> password) {
        password.ifPresent(secret -> {
            spellings.add(Base64.getEncoder()
                    .withoutPadding()
                    .encodeToString((user.orElse("") + ":" + secret).getBytes(UTF_8)));
            spellings.add(URLEncoder.encode(secret, UTF_8).replace("+", "%20"));
            spellings.add(secret);
        });
    }

    /** The messages of a failure and its causes. */
    public String describe(Throwable failure) {
        StringBuilder text = new StringBuilder();
        Throwable cause = failure;
        for (int i = 0; cause != null && i < MAX_CAUSES; i++, cause = cause.getCause()) {
            String message = cause.getMessage();
            if (message != null && !message.isBlank() && text.indexOf(message) < 0) {
                text.append(text.isEmpty() ? "" : ": ").append(message);
            }
        }
        String line = text.isEmpty() ? failure.getClass().getSimpleName() : text.toString();
        for (String spelling : spellings) {
            line = line.replace(spelling, "***");
        }
        return shorten(line);
    }

    /** One line of printable characters. */
    static String shorten(String text) {
        return (text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + "..." : text)
                .replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]+", " ");
    }
}
