package io.belfry.mdsal;

import io.belfry.api.JsonNotification;
import io.belfry.api.admin.BrokerView;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.Words;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.tree.api.DataTreeCandidate;

/** Makes the events of one rule under one generation of the models. Safe for any thread. */
record ChangeEvents(ChangeRule rule, WatchedPath path, BrokerView view, TypeAccount account) {
    /** Room for what travels beside the payload. */
    private static final int ENVELOPE_BYTES = 512;

    enum Operation {
        CREATED,
        UPDATED,
        DELETED,
        /** Changes may have been missed. The present state follows. */
        GAP,
        PRESENT,
        /** The present state is complete. */
        SYNCED
    }

    /** An event, with the size of its JSON. */
    record Sized(JsonNotification event, int bytes) {}

    JsonNotification marker(Operation operation, long epoch) {
        return JsonNotification.of(rule.eventType(), header(operation, epoch));
    }

    Optional<Sized> present(DataTreeCandidate node, long epoch) {
        return of(Operation.PRESENT, node, epoch);
    }

    /** Returns nothing if the node is as it was, as when its parent has been written anew. */
    Optional<Sized> change(DataTreeCandidate change, long epoch) {
        NormalizedNode before = change.getRootNode().dataBefore();
        NormalizedNode after = change.getRootNode().dataAfter();
        if (Objects.equals(before, after)) {
            return Optional.empty();
        }
        return of(
                after == null ? Operation.DELETED : before == null ? Operation.CREATED : Operation.UPDATED,
                change,
                epoch);
    }

    private Optional<Sized> of(Operation operation, DataTreeCandidate change, long epoch) {
        return path.placeOf(change.getRootPath(), rule.omitted()).map(place -> {
            Map<String, Object> payload = header(operation, epoch);
            payload.put("path", place.path());
            payload.put("keys", place.keys());
            NormalizedNode after = change.getRootNode().dataAfter();
            int bytes = after == null ? 0 : addData(payload, after);
            return new Sized(JsonNotification.of(rule.eventType(), payload), ENVELOPE_BYTES + bytes);
        });
    }

    /** Data that cannot travel is left out and counted, so that the change itself is still told. Returns its size. */
    private int addData(Map<String, Object> payload, NormalizedNode node) {
        String why;
        try {
            boolean withinSecret =
                    rule.path().steps().stream().anyMatch(step -> rule.omitted().covers(step.name()));
            Map<String, @Nullable Object> data =
                    withinSecret ? Map.of() : rule.omitted().removeFrom(path.encode(node));
            payload.put("data", data);
            int bytes = Json.write(payload).getBytes(StandardCharsets.UTF_8).length;
            if (bytes + ENVELOPE_BYTES <= view.maxEventBytes() && depthOf(payload) < view.maxEventDepth()) {
                return bytes;
            }
            why = "is larger or deeper than an event may be. Give the rule a longer path";
        } catch (IOException | RuntimeException e) {
            why = "cannot be encoded";
        }
        payload.remove("data");
        payload.put("truncated", true);
        account.count(new BridgeFailure(
                BridgeCounter.TRUNCATED, "A " + rule.eventType() + " went without its data, which " + why));
        return 0;
    }

    private Map<String, Object> header(Operation operation, long epoch) {
        Map<String, Object> payload = new LinkedHashMap<>();
        payload.put("operation", Words.of(operation));
        payload.put("store", Words.of(rule.store()));
        payload.put("epoch", epoch);
        return payload;
    }

    private static int depthOf(@Nullable Object value) {
        return switch (value) {
            case Map<?, ?> object -> depthOf(object.values());
            case Collection<?> items ->
                1 + items.stream().mapToInt(ChangeEvents::depthOf).max().orElse(0);
            case null, default -> 0;
        };
    }
}
