package io.belfry.topic.binding;

import io.belfry.api.Event;
import io.belfry.api.Registration;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.model.internal.EventFormatException;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.routing.PartitionedPush;
import io.belfry.topic.routing.PushQueue;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.Push;
import io.belfry.topic.state.TopicResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One topic's bindings on this member. An event that several of them pass is appended once. */
final class BindingAppender {
    /** How many event ids are kept to detect duplicates. An event's copies are queued together, apart from other threads' events. */
    private static final int REMEMBERED = 4096;

    private final TopicProposer proposer;
    private final BindingRouter.Tap tap;
    private final PushSource pushes;

    /** Null for a topic on the default shard, which has had it for as long as this member has had its bindings. */
    private final @Nullable PushQueue queue;

    private final String topic;
    private final long incarnation;
    private final Map<Long, Registration> registrations = new ConcurrentHashMap<>();

    /** By event id. For the tap's thread. */
    private final Map<String, CompletableFuture<?>> recent = new LinkedHashMap<>();

    /** Stays set, since copies of an ended binding may still be queued. */
    private volatile boolean overlapping;

    private volatile EventEntries entries = EventEntries.PLAIN;

    BindingAppender(
            TopicProposer proposer,
            PushSource pushes,
            @Nullable PushQueue queue,
            BindingRouter.Tap tap,
            String topic,
            long incarnation) {
        this.proposer = proposer;
        this.tap = tap;
        this.pushes = pushes;
        this.queue = queue;
        this.topic = topic;
        this.incarnation = incarnation;
    }

    static String groupOf(String topic, long binding) {
        return "topic:" + topic + "#" + binding;
    }

    void add(List<Binding> bindings, EventEntries form) {
        entries = form;
        for (Binding binding : bindings) {
            if (!registrations.containsKey(binding.id())) {
                overlapping = overlapping || !registrations.isEmpty();
                registrations.put(
                        binding.id(),
                        tap.add(groupOf(topic, binding.id()), binding.type(), binding.filter(), this::take));
            }
        }
    }

    void keepOnly(List<Binding> bindings) {
        Set<Long> kept = bindings.stream().map(Binding::id).collect(Collectors.toSet());
        registrations.forEach((id, registration) -> {
            if (!kept.contains(id)) {
                registration.close();
                registrations.remove(id);
            }
        });
    }

    private CompletionStage<?> take(Event<?> event) {
        if (!overlapping) {
            return append(event);
        }
        CompletableFuture<?> earlier = recent.get(event.id());
        CompletableFuture<?> appended = earlier == null ? append(event) : earlier;
        recent.put(event.id(), appended);
        if (recent.size() > REMEMBERED) {
            recent.remove(recent.keySet().iterator().next());
        }
        return appended;
    }

    /** Proposes one event. The log batches concurrent proposals into one entry, so no batching is needed here. */
    private CompletableFuture<?> append(Event<?> event) {
        try {
            List<byte[]> contents = pushes.admit(topic, List.of(entries.messageOf(event)));
            CompletableFuture<?> appending = queue == null
                    ? proposer.log()
                            .proposeBulk(
                                    new Push(topic, incarnation, contents).encode(),
                                    proposer.host().commitDeadline())
                            .thenApply(TopicResult::numbersOf)
                    : queue.submit(new PartitionedPush(topic, incarnation, contents, true));
            return appending.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                    TopicProposer.isPassing(failure) ? unconfirmed(TopicProposer.causeOf(failure)) : failure));
        } catch (EventFormatException | QueueException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private RuntimeException unconfirmed(Throwable failure) {
        String words = "The topic " + topic + " did not confirm it. " + failure.getMessage();
        return TopicProposer.causeOf(failure) instanceof QueueException cause && cause.reason() == Reason.UNKNOWN
                ? new BindingRouter.Unconfirmed(words)
                : new QueueException(Reason.UNAVAILABLE, words);
    }
}
