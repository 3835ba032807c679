package io.belfry.queue.client;

import io.belfry.api.Event;
import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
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
    private final PushDesk desk;
    private final String topic;
    private final long incarnation;
    private final Map<Long, Registration> registrations = new ConcurrentHashMap<>();

    /** By event id. For the tap's thread. */
    private final Map<String, CompletableFuture<?>> recent = new LinkedHashMap<>();

    /** Stays set, since copies of an ended binding may still be queued. */
    private volatile boolean overlapping;

    Intake(Log log, PushDesk desk, Router.Tap tap, String topic, long incarnation) {
        this.log = log;
        this.tap = tap;
        this.desk = desk;
        this.topic = topic;
        this.incarnation = incarnation;
    }

    static String groupOf(String topic, long binding) {
        return "topic:" + topic + "#" + binding;
    }

    void add(List<Binding> bindings) {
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

    /** The shard puts all that wait meanwhile into one entry of the log. */
    private CompletableFuture<?> append(Event<?> event) {
        byte[] command;
        try {
            Message message = Content.messageOfJson(EventLine.of(event));
            command = new Push(topic, incarnation, TopicClient.admit(log, desk, topic, List.of(message))).encode();
        } catch (EventFormatException | QueueException e) {
            return CompletableFuture.failedFuture(e);
        }
        return log.shard().submitBulk(command, log.host().deadline().get()).handle((result, failure) -> {
            if (failure != null) {
                throw unconfirmed(failure);
            }
            return Result.numbersOf(result);
        });
    }

    private RuntimeException unconfirmed(Throwable failure) {
        String words = "The topic " + topic + " did not confirm it. " + failure.getMessage();
        return Log.causeOf(failure) instanceof QueueException cause && cause.reason() == Reason.UNKNOWN
                ? new Router.Unconfirmed(words)
                : new QueueException(Reason.UNAVAILABLE, words);
    }
}
