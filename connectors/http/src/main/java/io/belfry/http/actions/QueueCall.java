package io.belfry.http.actions;

import io.belfry.http.wire.Parameters;
import java.util.function.BooleanSupplier;

/**
 * An SQS request.
 *
 * @param origin the scheme, host and port by which the client knows this node
 * @param path the request's path, in which older clients name the queue
 * @param presence whether the client is still connected
 */
public record QueueCall(Parameters parameters, String origin, String path, BooleanSupplier presence) {
    String topic() {
        boolean inPath =
                path.startsWith(Names.QUEUE_PATH) && parameters.text("QueueUrl").isEmpty();
        return Names.ofQueueUrl(inPath ? path : parameters.required("QueueUrl"));
    }
}
