package io.belfry.testkit.internal.history;

import java.util.List;
import java.util.Map;

/** The data tree, used as a few registers. A commit writes its own id, so each value tells where it came from. */
public sealed interface DataFact extends Fact {
    /** The register that every commit writes. */
    String LAST = "last";

    /** What a read gives for a register that is not there. */
    long ABSENT = 0;

    /** A transaction is about to commit, having read some registers. */
    record Commit(long id, Map<String, Long> read, List<String> puts, List<String> deletes)
            implements DataFact, Fact.Call {}

    record Committed(long id, long revision) implements DataFact, Fact.Answer {}

    /** A linearizable read of all registers. */
    record Read(long id) implements DataFact, Fact.Call {}

    record Saw(long id, long revision, Map<String, Long> registers) implements DataFact, Fact.Answer {}

    /** A listener to every register, in a group that is named after its policy. It is done once it is in force. */
    record Watch(long id, String policy) implements DataFact, Fact.Call {}

    /** An event: the updated and removed registers as they were, and the created and updated ones as they are. */
    record Changed(long watch, long revision, boolean initial, Map<String, Long> before, Map<String, Long> after)
            implements DataFact {}

    /** A consumer got the S3 event record of a commit. */
    record Recorded(long revision, long commit) implements DataFact {}

    /** The local replica's trees. */
    record Replica(long revision, Map<String, Long> registers) implements DataFact {}
}
