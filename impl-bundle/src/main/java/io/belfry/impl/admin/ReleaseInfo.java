package io.belfry.impl.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Which release this is. The build writes it into a resource, which is there with or without OSGi. */
final class ReleaseInfo {
    static final String VERSION = read();

    private ReleaseInfo() {}

    private static String read() {
        try (InputStream in = requireNonNull(ReleaseInfo.class.getResourceAsStream("version.txt"))) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
