package io.belfry.shell.commands;

import io.belfry.api.keys.KeyAdmin;
import io.belfry.shell.input.FileFaults;
import io.belfry.shell.input.ShellOptions;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.support.completers.FileCompleter;

/** A command that writes into a cluster's folder of keys. */
abstract class KeyFolderCommand extends BelfryCommand {
    /** The longest certificate lifetime, in days, that all HTTPS clients accept. */
    static final String DEFAULT_DAYS = "824";

    @Reference
    KeyAdmin keys;

    @Argument(
            name = "FOLDER",
            required = true,
            description = "The folder of the cluster's keys, on this member's machine")
    @Completion(FileCompleter.class)
    String folder = "";

    /** Returns the members' folders that were written. */
    abstract List<Path> write(Path path) throws IOException, InterruptedException;

    /** What the operator does next. */
    String advice() {
        return "Copy each folder to its node as etc/belfry-keys, and set keys = etc/belfry-keys in etc/io.belfry.cfg.";
    }

    @Override
    final void run() throws IOException, InterruptedException {
        Path path = arguments().path(folder);
        try {
            write(path).forEach(written -> say("Wrote " + written));
        } catch (FileSystemException e) {
            throw new IOException("Cannot use " + e.getFile() + ": " + FileFaults.causeOf(e) + ".", e);
        }
        System.out.println(advice());
    }

    static int days(Object option) {
        String digits = ShellOptions.whole("--days", option);
        if (!digits.matches("[0-9]{1,9}")) {
            throw new IllegalArgumentException("--days is \"" + digits + "\", but must be a whole number of days.");
        }
        return Integer.parseInt(digits);
    }
}
