package io.belfry.http;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.http.access.AccessKey;
import io.belfry.http.access.AccessKeys;
import io.belfry.http.actions.Action;
import io.belfry.http.actions.BucketActions;
import io.belfry.http.actions.BucketCall;
import io.belfry.http.actions.QueueActions;
import io.belfry.http.actions.QueueCall;
import io.belfry.http.actions.TopicActions;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Form;
import io.belfry.http.wire.JsonParameters;
import io.belfry.http.wire.Parameters;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.web.internal.Spool;
import io.belfry.web.internal.Spools;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.servlet.http.HttpServletResponse;

/** Finds and starts the action of a request whose signature has been verified. Immutable. */
public final class AwsRoutes {
    private static final String SQS_OPERATION = "AmazonSQS.";
    private static final Pattern BUCKET_PATH = Pattern.compile("/([^/]+)/?");

    /** An action that is under way, with the status of its success. */
    record Started(int status, String action, CompletionStage<ActionResult> result) {
        /** Whether it is a receive. One keeps little of its request, so it must free that memory for publishers while it waits. */
        boolean isPoll() {
            return action.equals(QueueActions.RECEIVE);
        }
    }

    private final QueueActions queueActions;
    private final TopicActions topicActions;
    private final BucketActions bucketActions;
    private final AccessKeys keys;
    private final MemoryAccount memory;

    public AwsRoutes(TopicService topics, BucketService buckets, AccessKeys keys, MemoryAccounts accounts) {
        memory = accounts.memory("SQS, SNS and S3 calls");
        queueActions = new QueueActions(topics);
        topicActions = new TopicActions(topics);
        bucketActions = new BucketActions(buckets);
        this.keys = keys;
    }

    MemoryAccount memory() {
        return memory;
    }

    Spool openSpool(Spools spools) {
        return spools.open(memory::free, memory::add);
    }

    AccessKeys keys() {
        return keys;
    }

    Started start(RequestTarget target, AccessKey key, byte[] body, boolean mayPoll, BooleanSupplier presence) {
        Function<Parameters, QueueCall> calls =
                parameters -> new QueueCall(parameters, target.origin(), target.path(), presence);
        return switch (target.dialect()) {
            case SQS_JSON -> {
                String operation = target.operation();
                if (!operation.startsWith(SQS_OPERATION)) {
                    throw new AwsFault(AwsError.UNKNOWN_ACTION, "X-Amz-Target must start with " + SQS_OPERATION);
                }
                yield queue(
                        operation.substring(SQS_OPERATION.length()),
                        key,
                        mayPoll,
                        () -> calls.apply(JsonParameters.parse(body)));
            }
            case SQS_QUERY -> {
                Form form = Form.parse(body);
                yield queue(actionOf(form), key, mayPoll, () -> calls.apply(form));
            }
            case SNS -> {
                Form form = Form.parse(body);
                yield begin(HttpServletResponse.SC_OK, topicActions.named(actionOf(form)), key, () -> form);
            }
            case S3 -> bucket(target, key, body);
        };
    }

    private Started queue(String action, AccessKey key, boolean mayPoll, Supplier<QueueCall> call) {
        if (!mayPoll && action.equals(QueueActions.RECEIVE)) {
            throw new AwsFault(
                    AwsError.UNAVAILABLE, "This node has too many open requests for another receive. Try again.");
        }
        return begin(HttpServletResponse.SC_OK, queueActions.named(action), key, call);
    }

    private Started bucket(RequestTarget target, AccessKey key, byte[] body) {
        Matcher path = BUCKET_PATH.matcher(target.path());
        Optional<String> id = Form.ofQuery(target.query()).text(RequestTarget.NOTIFICATION);
        if (!path.matches() || id.isEmpty()) {
            throw BucketActions.unknown();
        }
        return begin(
                target.method().equals("DELETE") ? HttpServletResponse.SC_NO_CONTENT : HttpServletResponse.SC_OK,
                bucketActions.of(target.method()),
                key,
                () -> new BucketCall(Form.pathStep(path.group(1)), id.get(), ByteBuffer.wrap(body)));
    }

    private static <T> Started begin(int status, Action<T> action, AccessKey key, Supplier<T> input) {
        return new Started(status, action.name(), action.perform(key, input));
    }

    private static String actionOf(Form form) {
        return form.text("Action")
                .orElseThrow(() ->
                        new AwsFault(AwsError.MISSING_ACTION, "The body has no Action, and there is no X-Amz-Target."));
    }
}
