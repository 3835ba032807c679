package io.belfry.http.actions;

import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** S3's calls on a bucket's notifications, and Ceph's DELETE. */
public final class BucketActions {
    private final BucketService buckets;

    public BucketActions(BucketService buckets) {
        this.buckets = buckets;
    }

    public Action<BucketCall> of(String method) {
        return switch (method) {
            case "PUT" -> new Action<>("PutBucketNotificationConfiguration", Action.ADMINISTRATOR, this::put);
            case "GET" -> new Action<>("GetBucketNotificationConfiguration", Action.ADMINISTRATOR, this::get);
            case "DELETE" -> new Action<>("DeleteBucketNotificationConfiguration", Action.ADMINISTRATOR, this::delete);
            default -> throw unknown();
        };
    }

    /** The refusal of any other S3 call. */
    public static AwsFault unknown() {
        return new AwsFault(
                AwsError.UNKNOWN_ACTION,
                "Of S3, Belfry has only PUT, GET and DELETE /BUCKET?notification, in path style.");
    }

    private CompletionStage<ActionResult> put(BucketCall call) {
        return Action.silently(buckets.setBindings(
                call.bucket(), NotificationReader.read(call.body().array())));
    }

    private CompletionStage<ActionResult> delete(BucketCall call) {
        return Action.silently(
                call.id().isEmpty()
                        ? buckets.setBindings(call.bucket(), List.of())
                        : buckets.unbind(call.bucket(), call.id()));
    }

    private CompletionStage<ActionResult> get(BucketCall call) {
        String id = call.id();
        return buckets.bucket(call.bucket()).thenApply(bucket -> {
            List<BucketBinding> bindings = bucket.bindings().stream()
                    .filter(binding -> id.isEmpty() || id.equals(binding.id()))
                    .toList();
            if (bindings.isEmpty() && !id.isEmpty()) {
                throw new AwsFault(
                        AwsError.NO_SUCH_BINDING, "The bucket has no notification " + AwsFault.quote(id) + ".");
            }
            return reply -> {
                for (String kind : List.of("Topic", "Queue")) {
                    List<BucketBinding> ofKind = bindings.stream()
                            .filter(binding -> kindOf(binding).equals(kind))
                            .toList();
                    reply.list(kind + "Configurations", kind + "Configuration", ofKind, BucketActions::describe);
                }
            };
        });
    }

    private static String kindOf(BucketBinding binding) {
        return binding.isQueue() ? "Queue" : "Topic";
    }

    private static ActionResult describe(BucketBinding binding) {
        Map<String, String> key = new LinkedHashMap<>();
        binding.prefix().ifPresent(text -> key.put("prefix", text));
        binding.suffix().ifPresent(text -> key.put("suffix", text));
        binding.regex().ifPresent(text -> key.put("regex", text));
        Map<String, String> metadata = new LinkedHashMap<>();
        binding.attributes().forEach((name, value) -> metadata.put(NotificationReader.METADATA + name, value));
        return reply -> {
            reply.text("Id", binding.id());
            reply.text(
                    kindOf(binding),
                    binding.isQueue() ? Names.queueArn(binding.topic()) : Names.topicArn(binding.topic()));
            reply.texts("Events", "Event", binding.events());
            if (!key.isEmpty() || !metadata.isEmpty() || !binding.tags().isEmpty()) {
                reply.group("Filter", filter -> {
                    rules(filter, "S3Key", key);
                    rules(filter, "S3Metadata", metadata);
                    rules(filter, "S3Tags", binding.tags());
                });
            }
        };
    }

    private static void rules(Reply filter, String name, Map<String, String> rules) {
        if (!rules.isEmpty()) {
            filter.group(name, reply -> reply.textMap("FilterRules", "FilterRule", "Name", rules));
        }
    }
}
