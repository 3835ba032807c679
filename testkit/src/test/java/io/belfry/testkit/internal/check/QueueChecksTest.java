package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.TestTopic.CHANGES;
import static io.belfry.testkit.internal.history.TestTopic.HOOKS;
import static io.belfry.testkit.internal.history.TestTopic.JOBS;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Fact.Done;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.QueueFact.Enqueue;
import io.belfry.testkit.internal.history.QueueFact.Got;
import io.belfry.testkit.internal.history.QueueFact.Lease;
import io.belfry.testkit.internal.history.QueueFact.Posted;
import io.belfry.testkit.internal.history.QueueFact.Totals;
import io.belfry.testkit.internal.history.QueueFact.Trim;
import io.belfry.testkit.internal.history.QueueFact.Trimmed;
import io.belfry.testkit.internal.history.TestTopic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A lease lasts a second. */
class QueueChecksTest {
    private final HistoryBuilder story = new HistoryBuilder();

    @Test
    void anEntryThatIsListedAgainAfterItsLeaseAndTrimmedPasses() {
        story.a(sent(10, JOBS)).a(listed(11, 10, 1)).pass(1000).b(listed(20, 10, 2));
        story.b(trimmed(21, 10, 2)).b(new Totals(JOBS, 1, 0, 1, 0));

        assertThat(leases()).isEmpty();
        assertThat(topics(true)).isEmpty();
    }

    @Test
    void anEntryIsHiddenWhileItIsLeased() {
        story.a(listed(11, 10, 1)).pass(900).b(listed(20, 10, 2));

        assertThat(leases()).containsExactly("Leased twice");
    }

    @Test
    void aLeaseIsNotForgotten() {
        story.a(listed(11, 10, 1)).pass(5000).b(listed(20, 10, 1));

        assertThat(leases()).containsExactly("Leased twice");
    }

    @Test
    void aDeletedEntryStaysDeleted() {
        story.a(listed(11, 10, 1)).a(trimmed(12, 10, 1)).pass(5000).b(listed(20, 10, 2));
        assertThat(leases()).containsExactly("Deleted and listed");

        story.b(trimmed(21, 10, 2));
        assertThat(leases()).contains("Deleted twice");
    }

    @Test
    void aConfirmedMessageIsHeldUntilItComesOut() {
        story.a(sent(10, JOBS)).a(new Totals(JOBS, 1, 1, 0, 0));
        assertThat(topics(false)).isEmpty();

        story.a(new Totals(JOBS, 0, 0, 0, 0));
        assertThat(topics(false)).containsExactly("Unbalanced");
        assertThat(topics(true)).contains("Lost message");
    }

    @Test
    void aMessageOfUnknownOutcomeMayComeOutButAFailedOneMayNot() {
        story.a(new Enqueue(10, JOBS)).b(listed(20, 10, 1)).b(new Totals(JOBS, 1, 1, 0, 0));
        assertThat(topics(false)).isEmpty();

        story.a(new Fact.Undone(10, CallOutcome.FAILED, ""));
        assertThat(topics(false)).contains("Invented");
    }

    @Test
    void aMessageMakesOneEntry() {
        story.a(sent(10, HOOKS)).by(HistoryLine.CONDUCTOR, new Posted("e10", 10), new Posted("e10", 10));
        story.a(new Totals(HOOKS, 1, 0, 1, 0));
        assertThat(topics(true)).isEmpty();

        story.by(HistoryLine.CONDUCTOR, new Posted("another", 10));
        assertThat(topics(true)).contains("Appended twice");
    }

    @Test
    void firstDeliveriesAreInOrder() {
        story.a(sent(10, HOOKS))
                .a(sent(11, HOOKS))
                .by(HistoryLine.CONDUCTOR, new Posted("e11", 11), new Posted("e10", 10));
        story.a(new Totals(HOOKS, 2, 0, 2, 0));

        assertThat(topics(true)).containsExactly("Out of order");
    }

    @Test
    void nothingExpires() {
        story.a(new Enqueue(10, JOBS), new Totals(JOBS, 1, 0, 0, 1));

        assertThat(topics(true)).containsExactly("Expired or dropped");
    }

    @Test
    void onlyATrimDeletes() {
        story.a(sent(10, JOBS)).a(listed(11, 10, 1)).a(new Totals(JOBS, 1, 0, 1, 0));

        assertThat(topics(true)).containsExactly("Unbalanced");
    }

    @Test
    void everyCommitHasItsRecord() {
        story.a(new DataFact.Commit(10, Map.of(), List.of(), List.of()), new DataFact.Committed(10, 1));
        story.a(new Totals(CHANGES, 0, 0, 0, 0));

        assertThat(topics(true)).contains("Lost message");
    }

    @Test
    void aRunInWhichAKindOfOperationNeverSucceededIsVacuous() {
        story.a(sent(10, JOBS)).b(new Enqueue(20, JOBS), new Fact.Undone(20, CallOutcome.FAILED, ""));
        ClusterProgress progress = new ClusterProgress(story.history(), List.of("a", "b"));

        assertThat(progress.awaited()).contains("a message sent on b").doesNotContain("a message sent on a");
        assertThat(progress.vacuities())
                .contains("Vacuous: the run never saw a read", "Vacuous: the run never saw a push");
    }

    private List<String> leases() {
        return story.kinds((history, findings) -> new LeaseChecker(history, findings).check());
    }

    private List<String> topics(boolean drained) {
        return story.kinds((history, findings) ->
                new TopicChecker(history, new CommitOrder(history, findings), drained, findings).check());
    }

    private static Fact[] sent(long id, TestTopic topic) {
        return new Fact[] {new Enqueue(id, topic), new Done(id)};
    }

    private static Fact[] listed(long id, long message, int receives) {
        return new Fact[] {
            new Lease(id, JOBS, 1_000_000_000), new Got(id, "e" + message, message, receives), new Done(id)
        };
    }

    private static Fact[] trimmed(long id, long message, int receives) {
        return new Fact[] {new Trim(id, JOBS, "e" + message, receives), new Trimmed(id, true)};
    }
}
