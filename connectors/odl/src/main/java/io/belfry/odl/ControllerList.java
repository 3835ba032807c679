package io.belfry.odl;

import io.belfry.spi.MemberSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * The controllers of a cluster. Immutable.
 *
 * @param names each controller's member name, by its Pekko address
 */
record ControllerList(String self, Map<String, String> names) implements MemberSource {
    private static final String SELF = "self";

    /** Nothing if there is no such file. */
    static Optional<ControllerList> read(Path file) throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        var entries = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            entries.load(in);
        }
        Map<String, String> names = new HashMap<>();
        entries.stringPropertyNames().forEach(key -> names.put(key, entries.getProperty(key)));
        return Optional.ofNullable(names.remove(SELF)).map(self -> new ControllerList(self, Map.copyOf(names)));
    }

    /** Ten times Pekko's usual ports, so that controllers on one host, whose own ports adjoin, have room for Belfry's five. */
    static int basePort(int pekkoPort) {
        return 20_000 + 10 * (pekkoPort % 1000);
    }

    @Override
    public Map<String, InetSocketAddress> members() {
        return names.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, entry -> {
            String address = entry.getKey();
            int colon = address.lastIndexOf(':');
            return InetSocketAddress.createUnresolved(
                    address.substring(address.indexOf('@') + 1, colon),
                    basePort(Integer.parseInt(address.substring(colon + 1))));
        }));
    }

    void write(Path file) throws IOException {
        var entries = new Properties();
        entries.putAll(names);
        entries.put(SELF, self);
        Path draft = file.resolveSibling("draft");
        try (OutputStream out = Files.newOutputStream(draft)) {
            entries.store(out, null);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
