package io.belfry.shell.commands;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Makes keys for further members. */
@Service
@Command(
        scope = "belfry",
        name = "keys-add",
        description = "Makes a folder of keys for each new member. The others need no change.",
        detailedDescription = """
                Example:
                  belfry:keys-add ../fabric-keys 'node-4=10.0.0.4'""")
public final class KeysAddCommand extends KeyFolderCommand {
    @Argument(index = 1, name = "MEMBER", required = true, multiValued = true, description = "NAME or 'NAME=HOST,HOST'")
    List<String> members = List.of();

    @Override
    List<Path> write(Path path) throws IOException, InterruptedException {
        return keys.add(path, members);
    }
}
