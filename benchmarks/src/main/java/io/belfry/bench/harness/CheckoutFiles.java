package io.belfry.bench.harness;

import java.nio.file.Path;

/** The scripts of the checkout that {@code bin/bench} belongs to. */
public final class CheckoutFiles {
    private CheckoutFiles() {}

    public static Path file(String name) {
        return Path.of(System.getProperty("belfry.checkout", ""))
                .toAbsolutePath()
                .resolve(name);
    }
}
