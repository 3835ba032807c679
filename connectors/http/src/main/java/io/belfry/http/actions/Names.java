package io.belfry.http.actions;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.model.internal.PastedName;

/** The URLs and ARNs of topics. Only the last part of one means anything, so any node's URL will do on any other. */
public final class Names {
    /** What a queue's path starts with. KEDA needs an account there. */
    public static final String QUEUE_PATH = "/000000000000/";

    static final String ACCOUNT = "000000000000";

    private static final int MAX_LENGTH = 80;
    private static final String FIFO = ".fifo";

    private Names() {}

    static String topicArn(String topic) {
        return "arn:aws:sns:us-east-1:" + ACCOUNT + ":" + topic;
    }

    static String queueArn(String topic) {
        return "arn:aws:sqs:us-east-1:" + ACCOUNT + ":" + topic;
    }

    static String queueUrl(String origin, String topic) {
        return origin + QUEUE_PATH + topic;
    }

    static String ofTopicArn(String arn) {
        String name = PastedName.in(arn);
        if (!isValid(name)) {
            throw AwsFault.invalid(AwsFault.quote(arn) + " is not a topic's ARN, such as " + topicArn("NAME") + ".");
        }
        return name;
    }

    /** Returns the topic that a queue's URL, its ARN or a bare name refers to. */
    static String ofQueueUrl(String url) {
        return queue(PastedName.in(url));
    }

    static String queue(String name) {
        if (!isValid(name)) {
            throw new AwsFault(AwsError.NO_SUCH_TOPIC, "There is no queue " + AwsFault.quote(name) + ".");
        }
        return name;
    }

    static boolean isFifo(String name) {
        return name.endsWith(FIFO);
    }

    /** The rule for topics and queues. */
    static boolean isValid(String name) {
        return name.length() <= MAX_LENGTH
                && isId(isFifo(name) ? name.substring(0, name.length() - FIFO.length()) : name);
    }

    /** The rule for the ids in a batch. */
    static boolean isId(String name) {
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            if (next > 'z' || !(Character.isLetterOrDigit(next) || next == '-' || next == '_')) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= MAX_LENGTH;
    }
}
