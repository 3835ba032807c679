package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Ends one of a bucket's bindings. */
@Service
@Command(
        scope = "belfry",
        name = "bucket-unbind",
        description = "Ends one of a bucket's bindings. The records that it made stay in their topic.",
        detailedDescription = """
                Example:
                  belfry:bucket-unbind switches changes""")
public final class BucketUnbindCommand extends BucketCommand {
    @Argument(index = 1, name = "ID", required = true, description = "The binding's id")
    @Completion(WordCompleter.BindingIds.class)
    String id = "";

    @Override
    void run() throws InterruptedException {
        if (!outcomeOf(queues.buckets().unbind(bucket, id))) {
            throw new IllegalArgumentException(
                    "The bucket " + bucket + " has no binding " + id + ". belfry:buckets lists them.");
        }
        say("Ended the binding " + id + " of the bucket " + bucket + ".");
    }
}
