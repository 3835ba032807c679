package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Forgets a bucket. */
@Service
@Command(
        scope = "belfry",
        name = "bucket-forget",
        description = "Forgets a bucket's name and bindings. Its data stays.",
        detailedDescription = """
                Example:
                  belfry:bucket-forget switches""")
public final class BucketForgetCommand extends BucketCommand {
    @Override
    void run() throws InterruptedException {
        if (!outcomeOf(queues.buckets().forget(bucket))) {
            throw new IllegalArgumentException(
                    "No bucket " + bucket + " has been named or bound. belfry:buckets lists them.");
        }
        say("Forgot the bucket " + bucket + ".");
    }
}
