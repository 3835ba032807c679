package io.belfry.impl.osgi;

import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.SettingsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers, across restarts, that this member was listed with others. An emptied, deleted or cut-off settings file reads
 * as the defaults, and must not make it a cluster of one or another member.
 *
 * @param file holds the names of its cluster and of itself, on a line each, while it has other members
 */
record LastMembership(Path file) {
    private static final Logger LOG = LoggerFactory.getLogger(LastMembership.class);

    /** Throws an {@link IllegalArgumentException} if the settings lack a key that made it a member. */
    void check(Map<String, ?> properties, Settings next) {
        List<String> names = read();
        if (names.size() != 2) {
            return;
        }
        List<String> missing = new ArrayList<>();
        if (!properties.containsKey("cluster.name") && !next.clusterName().equals(names.get(0))) {
            missing.add("cluster.name");
        }
        if (!properties.containsKey("member.name") && !next.memberName().equals(names.get(1))) {
            missing.add("member.name");
        }
        if (next.members().isEmpty()) {
            missing.add("members");
        }
        SettingsReader.check(
                missing.isEmpty(),
                "They lack " + String.join(" and ", missing) + ", though this is the member " + names.get(1)
                        + " of the cluster " + names.get(0)
                        + ". Restore the file. To leave the cluster on purpose, list only this member in members.");
    }

    /** Throws if members that the container lists would make this another member, as after its own list was lost. */
    void checkName(Settings filled) {
        List<String> names = read();
        if (names.size() == 2) {
            SettingsReader.check(
                    filled.members().isEmpty() || filled.memberName().equals(names.get(1)),
                    "They lack members, and the container's cluster would turn " + names.get(1) + " into "
                            + filled.memberName()
                            + ". Restore the file. To take that name on purpose, first list only this member in members.");
        }
    }

    void note(Settings accepted) {
        try {
            if (accepted.others().isEmpty()) {
                Files.deleteIfExists(file);
            } else {
                Path draft = Files.write(
                        file.resolveSibling("draft"), List.of(accepted.clusterName(), accepted.memberName()));
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            LOG.warn("This member's cluster was not noted in {}, so emptied settings would pass unnoticed.", file, e);
        }
    }

    private List<String> read() {
        try {
            return Files.readAllLines(file);
        } catch (IOException e) {
            LOG.debug("This member has had no cluster.", e);
            return List.of();
        }
    }
}
