package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;

/** A command that changes one bucket. */
abstract class BucketCommand extends BelfryCommand {
    @Argument(index = 0, name = "BUCKET", required = true, description = "The bucket's name")
    @Completion(WordCompleter.Buckets.class)
    String bucket = "";
}
