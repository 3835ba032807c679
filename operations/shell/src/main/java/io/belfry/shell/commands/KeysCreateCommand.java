package io.belfry.shell.commands;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Makes a cluster's keys. */
@Service
@Command(
        scope = "belfry",
        name = "keys-create",
        description = "Makes a cluster's authority, and a folder of keys for each member.",
        detailedDescription = """
                FOLDER must be new or empty. The hosts matter only to HTTPS clients.
                Examples:
                  belfry:keys-create ../fabric-keys
                  belfry:keys-create --cluster fabric ../fabric-keys 'node-1=10.0.0.1,a.example.com' 'node-2=10.0.0.2'""")
public final class KeysCreateCommand extends KeyFolderCommand {
    @Option(name = "--cluster", description = "The cluster's name, if it is not this member's cluster.name")
    @Nullable
    String cluster;

    @Option(name = "--days", description = "How long the keys last")
    Object days = DEFAULT_DAYS;

    @Argument(
            index = 1,
            name = "MEMBER",
            multiValued = true,
            description = "NAME or 'NAME=HOST,HOST'. With none, the members that the settings list")
    List<String> members = List.of();

    @Override
    List<Path> write(Path path) throws IOException, InterruptedException {
        return keys.create(path, cluster == null ? keys.clusterName() : cluster, members, days(days));
    }

    @Override
    String advice() {
        return super.advice() + "\nKeep the whole folder off the nodes: it adds members and rotates the keys.";
    }
}
