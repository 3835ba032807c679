package io.belfry.shell.commands;

import io.belfry.shell.data.Import;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;

/** Restores a backup. */
@Service
@Command(
        scope = "belfry",
        name = "data-import",
        description = "Fills both trees from a file that belfry:data-export wrote.",
        detailedDescription = """
                The file is checked whole first. It is one commit, in which listeners hear only what differs.

                Example:
                  belfry:data-import --replace backup.jsonl""")
public final class DataImportCommand extends BelfryCommand {
    @Option(name = "--replace", description = "Replace what both trees hold. Without this they must be empty")
    boolean replace;

    @Argument(name = "FILE", required = true, description = "The file, on this member's machine")
    @Completion(FileCompleter.class)
    String file = "";

    @Override
    void run() throws IOException, InterruptedException, ExecutionException {
        System.out.println("Imported, up to revision "
                + new Import(data.broker(), data.admin(), arguments().path(file)).run(replace) + ".");
    }
}
