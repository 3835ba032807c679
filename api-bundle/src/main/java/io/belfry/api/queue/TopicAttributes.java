package io.belfry.api.queue;

/** The names of a topic's attributes, which are SNS's and Ceph's where they have one. Each kind of pusher adds its own. */
public final class TopicAttributes {
    /** How many seconds a listed entry stays hidden: 0 to 43,200, and 30 by default. */
    public static final String VISIBILITY_TIMEOUT = "VisibilityTimeout";

    /** How many seconds an entry is kept: 60 to 1,209,600, or {@link #KEPT_FOR_GOOD}, which is the default. */
    public static final String RETENTION_PERIOD = "MessageRetentionPeriod";

    /** The retention period, in seconds, of a topic whose entries stay until they are taken: over sixty years. */
    public static final int KEPT_FOR_GOOD = 2_000_000_000;

    /** The most bytes of a message with its attributes: 1,024 to 1,048,576, which is the default. */
    public static final String MAX_ENTRY_SIZE = "MaximumMessageSize";

    /** How many bytes a part file holds before the next begins: 4,096 to 67,108,864, and 8,388,608 by default. */
    public static final String MAX_PART_SIZE = "MaximumPartSize";

    /** The most bytes that the entries may take on each member: at least 1,024, and 4 GiB by default. */
    public static final String QUOTA_BYTES = "QuotaBytes";

    /** What happens at the quota: {@code reject}, the default, or {@code drop-oldest}. */
    public static final String QUOTA_MODE = "QuotaMode";

    /** The topic that takes entries which were received too often, or which the pusher gave up on. */
    public static final String DEAD_LETTER_TOPIC = "DeadLetterTopic";

    /** How often an entry may be received before it goes to the dead-letter topic: 1 to 1,000, and 10 by default. */
    public static final String MAX_RECEIVE_COUNT = "MaxReceiveCount";

    /** Text that is copied into each S3 event record. */
    public static final String OPAQUE_DATA = "OpaqueData";

    /** The URL that the entries are pushed to. A consumer that has one cannot be listed. */
    public static final String PUSH_ENDPOINT = "push-endpoint";

    /** How many seconds from its push an entry stays though every consumer is done with it: 0, the default, to 31,536,000. */
    public static final String REPLAY_PERIOD = "ReplayPeriod";

    /** Whether the topic has a consumer of its own name: {@code true}, the default, or {@code false}. */
    public static final String DEFAULT_CONSUMER = "DefaultConsumer";

    /** Where the topic's bindings find an entry's key in the event's payload: a JSON Pointer, or {@code *} to give all events one key. */
    public static final String KEY_POINTER = "KeyPointer";

    /** The durable group whose events the topic keeps. Belfry sets it. */
    public static final String DURABLE_GROUP = "DurableGroup";

    /** The shard that a new topic, or its first partition, goes to. By default the one with the fewest topics. It cannot be changed. */
    public static final String SHARD = "Shard";

    /**
     * Over how many shards a new topic spreads its entries, by their keys: 1, the default, to 32. Shards that are
     * missing are made. It cannot be changed, and the quota holds for each partition.
     */
    public static final String PARTITIONS = "Partitions";

    /** A named consumer's {@linkplain ConsumerOptions#withFilter filter}, as JSON. */
    public static final String FILTER = "Filter";

    /** For how many seconds from its push an entry is hidden from a consumer: 0, the default, to 900. Each consumer has its own. */
    public static final String DELAY = "DelaySeconds";

    /** How many seconds an SQS receive waits unless it says otherwise: 0, the default, to 20. Each consumer has its own. */
    public static final String RECEIVE_WAIT = "ReceiveMessageWaitTimeSeconds";

    /** Whether an SQS or SNS message for a name that ends in {@code .fifo} gets its body's hash for a missing deduplication id: {@code false} by default. */
    public static final String CONTENT_DEDUPLICATION = "ContentBasedDeduplication";

    /** Labels for people and tools, as a JSON object of strings. A change is laid over those that are there, and {@code null} removes one. */
    public static final String TAGS = "Tags";

    private TopicAttributes() {}
}
