package io.belfry.shell.commands;

import io.belfry.api.queue.BucketBinding;
import io.belfry.shell.queue.ConsoleQueues;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the ids of the buckets' bindings. */
@Service
public final class BindingIdCompleter extends WordCompleter {
    @Reference
    ConsoleQueues queues;

    @Override
    Stream<String> words() {
        return queues.knownBuckets()
                .flatMap(bucket -> bucket.bindings().stream())
                .map(BucketBinding::id);
    }
}
