package io.belfry.shell.commands;

import io.belfry.shell.queue.ConsoleQueues;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the names of topics. */
@Service
public final class TopicCompleter extends WordCompleter {
    @Reference
    ConsoleQueues queues;

    @Override
    Stream<String> words() {
        return queues.topicNames();
    }
}
