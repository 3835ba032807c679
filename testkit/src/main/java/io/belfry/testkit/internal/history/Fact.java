package io.belfry.testkit.internal.history;

/** One thing that was done or seen. */
public sealed interface Fact
        permits Fact.Call, Fact.Answer, RunFact, SignalFact, OwnerFact, DataFact, QueueFact, LedgerFact {
    /** An operation is about to begin. Its id is positive, unique in the history, and grows in each client. */
    sealed interface Call extends Fact
            permits SignalFact.Subscribe,
                    SignalFact.Publish,
                    OwnerFact.Issue,
                    DataFact.Commit,
                    DataFact.Read,
                    DataFact.Watch,
                    QueueFact.Enqueue,
                    QueueFact.Lease,
                    QueueFact.Trim,
                    LedgerFact.Append {
        long id();
    }

    /** An operation has ended. One that never gets an answer is unknown. */
    sealed interface Answer extends Fact
            permits Done,
                    Undone,
                    SignalFact.Spread,
                    SignalFact.Settled,
                    OwnerFact.Confirmed,
                    DataFact.Committed,
                    DataFact.Saw,
                    QueueFact.Trimmed {
        long id();

        default CallOutcome outcome() {
            return CallOutcome.SUCCEEDED;
        }
    }

    record Done(long id) implements Answer {}

    record Undone(long id, CallOutcome outcome, String why) implements Answer {}
}
