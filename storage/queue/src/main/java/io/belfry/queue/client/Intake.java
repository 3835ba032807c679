package io.belfry.queue.client;

import io.belfry.api.Event;
import io.belfry.api.Registration;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.impl.internal.Router;
import io.belfry.model.internal.EventFormatException;
import io.belfry.model.internal.EventLine;
import io.belfry.queue.parts.Content;
import io.belfry.queue.state.Binding;
import io.belfry.queue.state.Push;
import io.belfry.queue.state.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** One topic's bindings on this member. An event that several of them pass is appended once. */
final class Intake {
    /** The copies of one event are queued together, with at most other threads' events between them. */
    private static final int REMEMBERED = 4096;

    private final Log log;
    private final Router.Tap tap;
    private final String topic;
    private final long incarnation;
    private final Map<Long, Registration> registrations = new ConcurrentHashMap<>();

    /** By event id. For the tap's thread. */
    private final Map<String, CompletableFuture<?>> recent = new LinkedHashMap<>();

    Intake(Log log, Router.Tap tap, String topic, long incarnation) {
        this.log = log;
        this.tap = tap;
        this.topic = topic;
        this.incarnation = incarnation;
    }

    static String groupOf(String topic, long binding) {
        return "topic:" + topic + "#" + binding;
    }

    void add(List<Binding> bindings) {
        for (Binding binding : bindings) {
            if (!registrations.containsKey(binding.id())) {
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
        if (registrations.size() < 2) {
            return append(event);
        }
        CompletableFuture<?> appended = recent.computeIfAbsent(event.id(), unused -> append(event));
        if (recent.size() > REMEMBERED) {
            recent.remove(recent.keySet().iterator().next());
        }
        return appended;
    }

    /** The shard puts all that wait meanwhile into one entry of the log. */
    private CompletableFuture<?> append(Event<?> event) {
        byte[] command;
        try {
            command = new Push(
                            topic, incarnation, TopicClient.withinOneCall(List.of(Content.ofJson(EventLine.of(event)))))
                    .encode();
        } catch (EventFormatException | QueueException e) {
            return CompletableFuture.failedFuture(e);
        }
        return log.shard().submit(command, log.host().deadline().get()).handle((result, failure) -> {
            if (failure == null) {
                return Result.numbersOf(result);
            }
            String words = "The topic " + topic + " did not confirm it. " + failure.getMessage();
            throw Log.causeOf(failure) instanceof QueueException cause && cause.reason() == Reason.UNKNOWN
                    ? new Router.Unconfirmed(words)
                    : new QueueException(Reason.UNAVAILABLE, words);
        });
    }
}
