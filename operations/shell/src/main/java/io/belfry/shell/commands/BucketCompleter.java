package io.belfry.shell.commands;

import io.belfry.api.queue.BucketView;
import io.belfry.shell.queue.ConsoleQueues;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the names of the buckets that were given one or have bindings. */
@Service
public final class BucketCompleter extends WordCompleter {
    @Reference
    ConsoleQueues queues;

    @Override
    Stream<String> words() {
        return queues.knownBuckets().map(BucketView::name);
    }
}
