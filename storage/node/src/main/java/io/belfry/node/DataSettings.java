package io.belfry.node;

import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.LogSettings;
import io.belfry.model.internal.SettingsReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The data broker's settings, all checked. */
public record DataSettings(
        Path folder,
        Path usualFolder,
        List<String> firstVoters,
        Duration commitDeadline,
        int snapshotBytes,
        Duration groupGrace,
        long treesQuota) {
    public static final String PID = "io.belfry.data";

    /** A member that takes a snapshot from the leader holds two copies for a while. */
    private static final long DEFAULT_TREES_QUOTA = Runtime.getRuntime().maxMemory() / 4;

    private static final int DAY_MILLIS = 86_400_000;

    /**
     * Reads Config Admin's properties.
     *
     * @param base what a relative folder starts from
     * @throws IllegalArgumentException naming every wrong setting
     */
    public static DataSettings parse(Map<String, ?> properties, Path base) {
        SettingsReader in = new SettingsReader(properties);
        Path usual = base.resolve("belfry-data").toAbsolutePath().normalize();
        DataSettings settings = new DataSettings(
                in.read("folder", usual, text -> {
                    SettingsReader.check(!text.isEmpty(), "it must name a folder");
                    return SettingsReader.path(base, text);
                }),
                usual,
                in.read("first.voters", List.of(), text -> {
                    SettingsReader.check(
                            text.matches("[A-Za-z0-9_.,\\s-]*"), "it must be members' names, parted by commas");
                    return Stream.of(text.split("[,\\s]+"))
                            .filter(name -> !name.isEmpty())
                            .toList();
                }),
                Duration.ofMillis(in.number("commit.deadline.millis", 30_000, 1, DAY_MILLIS)),
                in.number("snapshot.log.bytes", 16 << 20, 16 << 10, 1 << 30),
                Duration.ofMillis(in.number("group.grace.millis", 300_000, 100, DAY_MILLIS)),
                in.read("trees.max.bytes", DEFAULT_TREES_QUOTA, text -> {
                    SettingsReader.check(
                            text.matches("[0-9]{1,18}"),
                            "it must be a number of bytes, or 0 for a quarter of the heap");
                    return Long.parseLong(text) == 0 ? DEFAULT_TREES_QUOTA : Long.parseLong(text);
                }));
        in.finish();
        return settings;
    }

    LogSettings forShard(ClusterState.Membership membership) {
        return new LogSettings(
                LogSettings.DEFAULT_SHARD,
                folder.resolve(LogSettings.DEFAULT_SHARD),
                usualFolder.resolve(LogSettings.DEFAULT_SHARD),
                membership.clusterName(),
                membership.memberName(),
                membership.members(),
                membership.plan(),
                firstVoters,
                snapshotBytes,
                Optional.empty());
    }
}
