package io.belfry.bench.sqs;

import java.util.Optional;

/** A queue, and the topic that fills it if it cannot be sent to. */
record SqsQueue(String queueUrl, Optional<String> topicArn) {}
