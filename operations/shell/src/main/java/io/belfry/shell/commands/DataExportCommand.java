package io.belfry.shell.commands;

import io.belfry.api.data.DataSnapshot;
import io.belfry.shell.data.Export;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;

/** Makes a backup. */
@Service
@Command(
        scope = "belfry",
        name = "data-export",
        description = "Writes both trees, at one revision, to a file for belfry:data-import.",
        detailedDescription = """
                Commits go on meanwhile.

                Example:
                  belfry:data-export backup.jsonl""")
public final class DataExportCommand extends BelfryCommand {
    @Option(name = "--local", description = "Export this member's replica as it is, which needs no other member")
    boolean local;

    @Option(name = "--force", description = "Replace the file if it exists")
    boolean force;

    @Argument(name = "FILE", required = true, description = "The file, on this member's machine")
    @Completion(FileCompleter.class)
    String file = "";

    @Override
    void run() throws IOException, InterruptedException, ExecutionException {
        Path path = arguments().path(file);
        if (Files.exists(path) && !(force && Files.isRegularFile(path))) {
            throw new IOException(path
                    + (Files.isRegularFile(path)
                            ? " exists. Choose another name, or add --force to replace it."
                            : " is a folder or a device. Name a file."));
        }
        DataSnapshot snapshot = data.snapshot(local);
        Export.write(snapshot, path);
        say("Exported revision " + snapshot.revision() + " to " + path + ".");
    }
}
