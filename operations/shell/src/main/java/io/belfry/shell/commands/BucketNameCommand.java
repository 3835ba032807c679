package io.belfry.shell.commands;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.StringsCompleter;

/** Makes a path a bucket. */
@Service
@Command(
        scope = "belfry",
        name = "bucket-name",
        description = "Gives a path a bucket's name, or moves the name there with its bindings.",
        detailedDescription = """
                A top-level node of the config tree needs none: it is a bucket by its own name.

                Example:
                  belfry:bucket-name switches operational /topology/switches""")
public final class BucketNameCommand extends BucketCommand {
    @Argument(index = 1, name = "STORE", required = true, description = "config or operational")
    @Completion(
            value = StringsCompleter.class,
            values = {"config", "operational"})
    String storeWord = "";

    @Argument(index = 2, name = "PATH", required = true, description = "The node whose children are the objects")
    @Completion(PathCompleter.class)
    Object pointer = "";

    @Override
    void run() throws InterruptedException {
        LogicalDatastoreType store = LogicalDatastoreType.parse(storeWord);
        DataPath path = arguments().dataPath(pointer);
        if (path.steps().contains(PathPattern.ANY)) {
            throw new IllegalArgumentException(
                    "The path \"" + path + "\" has a *. A bucket is one node: give the parent of its objects.");
        }
        outcomeOf(queues.buckets().name(bucket, store, path));
        say("The bucket " + bucket + " is " + store.word() + " " + path + ".");
    }
}
