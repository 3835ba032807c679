package io.belfry.cluster;

import java.util.Locale;
import java.util.stream.Stream;

/** The providers that need nothing but the nodes themselves. */
public enum Provider {
    /** The distribution's own. */
    AKKA,
    /** Apache Pekko. */
    PEKKO,
    /** Embedded Hazelcast. */
    HAZELCAST;

    /** The one that an option names. */
    public static Provider of(String word) {
        return Stream.of(values())
                .filter(provider -> provider.word().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new UsageException("--provider is \"" + word + "\". Use akka, pekko or hazelcast."));
    }

    /** Its name on the command line and in {@code belfry:members}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its Karaf feature. */
    public String feature() {
        return "belfry-" + word();
    }
}
