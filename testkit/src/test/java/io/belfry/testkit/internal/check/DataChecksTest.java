package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.DataFact.LAST;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.DataFact.Changed;
import io.belfry.testkit.internal.history.DataFact.Commit;
import io.belfry.testkit.internal.history.DataFact.Committed;
import io.belfry.testkit.internal.history.DataFact.Read;
import io.belfry.testkit.internal.history.DataFact.Recorded;
import io.belfry.testkit.internal.history.DataFact.Replica;
import io.belfry.testkit.internal.history.DataFact.Saw;
import io.belfry.testkit.internal.history.DataFact.Watch;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.QueueFact.Inspected;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each commit writes its id to the registers x and last. */
class DataChecksTest {
    private final HistoryBuilder story = new HistoryBuilder();

    @Test
    void operationsThatOverlapMayTakeEffectInEitherOrder() {
        story.a(commit(10)).b(commit(20), new Read(21)).a(new Committed(10, 2));
        story.b(new Committed(20, 1), new Saw(21, 1, after(20)));

        assertThat(findings()).isEmpty();
    }

    @Test
    void anUnknownCommitMayTakeEffectMuchLater() {
        story.a(commit(10), new Fact.Undone(10, CallOutcome.UNKNOWN, "")).b(commit(20), new Committed(20, 1));
        story.b(new Read(21), new Saw(21, 2, after(10)));

        assertThat(findings()).isEmpty();
    }

    @Test
    void aFailedCommitMayNot() {
        story.a(commit(10), new Fact.Undone(10, CallOutcome.FAILED, "")).b(new Recorded(1, 10));

        assertThat(findings()).containsExactly("Invented");
    }

    @Test
    void aReadSeesEveryCommitThatWasAcknowledgedBeforeIt() {
        twoCommits().b(new Read(21), new Saw(21, 1, after(10)));

        assertThat(findings()).containsExactly("Not linearizable");
    }

    @Test
    void aReadDoesNotGoBehindAnEarlierRead() {
        story.a(commit(10)).b(new Read(21), new Saw(21, 1, after(10)), new Read(22), new Saw(22, 0, Map.of()));

        assertThat(findings()).containsExactly("Not linearizable");
    }

    @Test
    void aCommitComesAfterOneThatHadEnded() {
        story.a(commit(10), new Committed(10, 2)).b(commit(20), new Committed(20, 1));

        assertThat(findings()).containsExactly("Not linearizable");
    }

    @Test
    void oneClientsCommitsKeepTheirOrder() {
        story.a(commit(10), commit(11), new Committed(10, 2), new Committed(11, 1));

        assertThat(findings()).containsExactly("Out of order");
    }

    @Test
    void aReadSeesAllOfACommit() {
        twoCommits().b(new Read(21), new Saw(21, 2, Map.of("x", 10L, LAST, 11L)));

        assertThat(findings()).containsExactly("Wrong read");
    }

    @Test
    void aRevisionThatIsGivenAgainHasLostItsCommit() {
        story.a(commit(10), new Committed(10, 1)).b(commit(20), new Committed(20, 1));

        assertThat(findings()).containsExactly("Lost commit");
    }

    @Test
    void aCommitTakesEffectOnce() {
        story.a(commit(10), new Recorded(1, 10), new Committed(10, 2));

        assertThat(findings()).containsExactly("Applied twice");
    }

    @Test
    void aTransactionDoesNotCommitOverAChangeToWhatItRead() {
        twoCommits().b(new Commit(20, Map.of("x", 10L), List.of("x", LAST), List.of()), new Committed(20, 3));

        assertThat(findings()).containsExactly("Lost update");
    }

    @Test
    void aRevisionThatNobodyHeardOfCannotBeChecked() {
        story.a(commit(10), new Committed(10, 2));

        assertThat(findings()).containsExactly("Skipped");
    }

    @Test
    void aChainMayMergeCommitsButMustReachTheLast() {
        twoCommits().b(new Watch(1, "all"), initial());
        assertThat(findings()).containsExactly("Behind");

        story.b(new Changed(1, 2, false, Map.of(), after(11)));
        assertThat(findings()).isEmpty();
    }

    @Test
    void anEventStartsWhereTheLastEnded() {
        twoCommits().b(new Watch(1, "leader"), initial(), new Changed(1, 2, false, after(10), after(11)));

        assertThat(findings()).contains("Gap in a chain");
    }

    @Test
    void aChainBeginsWithAnInitialEvent() {
        twoCommits().b(new Watch(1, "all"), new Changed(1, 2, false, Map.of(), after(11)));

        assertThat(findings()).contains("Gap in a chain");
    }

    @Test
    void aGroupThatSharesHearsEveryPartOfEveryCommit() {
        twoCommits().a(new Watch(1, "by-key")).b(new Watch(2, "by-key"));
        story.b(new Changed(2, 2, false, after(10), after(11)), new Changed(2, 1, false, Map.of(), Map.of("x", 10L)));
        assertThat(findings()).containsExactly("Skipped");

        story.a(new Changed(1, 1, false, Map.of(), Map.of(LAST, 10L)));
        assertThat(findings()).isEmpty();

        story.a(new Changed(1, 2, false, Map.of(), after(11)));
        assertThat(findings()).containsExactly("Gap in a chain");
    }

    @Test
    void replicasEndWithEveryCommit() {
        twoCommits().a(new Replica(2, after(11))).b(new Replica(1, after(10)));
        assertThat(findings()).containsExactly("Behind");

        story.b(new Replica(2, Map.of(LAST, 11L)));
        assertThat(findings()).containsExactly("Replicas differ");
    }

    @Test
    void replicasEndWithTheSameParts() {
        story.a(new Inspected(5, 77, "")).b(new Inspected(5, 78, ""));

        assertThat(findings()).containsExactly("Replicas differ");
    }

    private List<String> findings() {
        return story.kinds((history, findings) -> {
            CommitOrder order = new CommitOrder(history, findings);
            new CommitChecker(history, order, findings).check();
            new ChainChecker(history, new ClientLifetimes(history), order, findings).check();
            new ReplicaChecker(history, order, findings).check();
        });
    }

    private HistoryBuilder twoCommits() {
        return story.a(commit(10), new Committed(10, 1), commit(11), new Committed(11, 2));
    }

    private static Fact initial() {
        return new Changed(1, 0, true, Map.of(), Map.of());
    }

    private static Fact commit(long id) {
        return new Commit(id, Map.of(), List.of("x", LAST), List.of());
    }

    private static Map<String, Long> after(long commit) {
        return Map.of("x", commit, LAST, commit);
    }
}
