package io.belfry.testkit.internal.history;

/** Named consumers, keys and durable groups. A message goes by the id of its {@link Append}. */
public sealed interface LedgerFact extends Fact {
    /** Who is owed a message. */
    enum Reader {
        /** The topic's default consumer. */
        ALL,

        /** A named consumer, whose filter passes the even keys. */
        EVEN,

        /** A durable group under {@code by-key}, which gets the events. */
        DURABLE
    }

    /** A message is about to be pushed or, as an event, published. The answer is that of the first try. */
    record Append(long id, int key, boolean event) implements LedgerFact, Fact.Call {}

    /** One try of a push, which all have the same deduplication id, was confirmed with this entry. */
    record Stored(long message, String entry) implements LedgerFact {}

    /** A handler has a message. An event has no entry. */
    record Took(Reader reader, long message, String entry) implements LedgerFact {}
}
